import click

from bot.logs import start_logging
from bot.settings import Settings


@click.command("web")
def command() -> None:
    """Run only the App's receiver of webhooks, on PORT."""
    from bot.server import listen
    from bot.supervisor import check_port_is_free

    settings = Settings.load()
    settings.check_for_web()
    settings.check_for_redis()
    check_port_is_free(settings)
    start_logging()
    listen(settings)
