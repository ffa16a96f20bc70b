web: HOST=0.0.0.0 citewarden web
worker: citewarden worker
