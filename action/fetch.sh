#!/usr/bin/env bash
# Checks out HEAD in a folder of its own, with history back to its merge base with BASE.
# The workspace will not do: it is shallow, and holds a merge commit whose line numbers nobody sees
# or, under pull_request_target, the base branch.
set -euo pipefail

if ! origin=$(git -C "$GITHUB_WORKSPACE" remote get-url origin); then
  echo "::error title=Citewarden::The workspace holds no repository. Run actions/checkout first."
  exit 2
fi
head=${HEAD:-$(git -C "$GITHUB_WORKSPACE" rev-parse HEAD)}

folder=$(mktemp -d "$RUNNER_TEMP/citewarden-change.XXXXXX")
cd "$folder"
git init --quiet --template= --initial-branch=unborn

fetch() {
  # Through the environment, the token is neither written to the disk nor shown in the process list.
  GIT_CONFIG_COUNT=1 \
    GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraheader" \
    GIT_CONFIG_VALUE_0="Authorization: basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')" \
    git fetch --quiet --no-tags --no-recurse-submodules "$1" -- "$origin" \
    "+$BASE:refs/citewarden/base" "+$head:refs/citewarden/head"
}

# Any merge base will not do: a better one may lie behind a commit where either side's history is cut.
history_is_cut() {
  [[ -s .git/shallow ]] && grep -qxFf .git/shallow <(git rev-list refs/citewarden/base...refs/citewarden/head)
}

for depth in --depth=16 --depth=256 --unshallow; do
  if ! fetch "$depth"; then
    echo "::error title=Citewarden::The base or the head could not be fetched. Check the base input, and give the job 'contents: read'."
    exit 2
  fi
  history_is_cut || break
done

GIT_LFS_SKIP_SMUDGE=1 git -c core.hooksPath=/dev/null checkout --quiet --detach refs/citewarden/head
{
  echo "folder=$folder"
  echo "base=$(git rev-parse refs/citewarden/base)"
} >> "$GITHUB_OUTPUT"
