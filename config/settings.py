"""Settings, all from the environment and all optional."""

import hashlib
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from corsheaders.defaults import default_headers

from config import environment, logs

django_stubs_ext.monkeypatch()

BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = environment.data_dir(BASE_DIR)
SECRET_KEY = environment.secret_key(DATA_DIR)
# Shows whether two processes have the same key, and keeps two services apart in one Redis.
KEY_PRINT = hashlib.sha256(f"print of {SECRET_KEY}".encode()).hexdigest()[:12]
DEBUG = environment.flag("GAMENIGHT_DEBUG", default=False)

PUBLIC_URL = environment.origin("GAMENIGHT_PUBLIC_URL")
REDIS_URL = environment.redis_url()
METRICS_TOKEN = environment.secret("GAMENIGHT_METRICS_TOKEN")
THROTTLE = environment.flag("GAMENIGHT_THROTTLE", default=True)
BEHIND_TLS = PUBLIC_URL.startswith("https://")
# This server speaks no TLS itself, so an https address means at least one proxy.
TRUSTED_PROXIES = environment.count(
    "GAMENIGHT_TRUSTED_PROXIES", default=int(BEHIND_TLS), least=int(BEHIND_TLS), most=9
)
BOT_SECONDS = environment.seconds("GAMENIGHT_BOT_SECONDS", default=1.5, least=0)
HEARTBEAT_SECONDS = environment.seconds("GAMENIGHT_HEARTBEAT_SECONDS", default=10, least=0.05)
IDLE_SECONDS = environment.seconds("GAMENIGHT_IDLE_SECONDS", default=2 * 60 * 60, least=0.1)
ABSENT_SECONDS = environment.seconds("GAMENIGHT_ABSENT_SECONDS", default=60, least=0.1)
OUTBOUND_ALLOW = environment.words("GAMENIGHT_OUTBOUND_ALLOW")
OUTBOUND_PUBLIC = environment.flag("GAMENIGHT_OUTBOUND_PUBLIC", default=True)
BACKUPS = environment.flag("GAMENIGHT_BACKUPS", default=True)
BACKUP_DIR = environment.folder("GAMENIGHT_BACKUP_DIR")
# A rented server never sleeps.
KEEP_AWAKE = environment.flag("GAMENIGHT_KEEP_AWAKE", default=not BEHIND_TLS)

vars().update(environment.email())
# A mail server that accepts a message after we gave up would get it twice.
EMAIL_TIMEOUT = 30

# Threads with a database connection: these, the writer, scheduler, registry and background work.
REQUEST_THREADS = 8
SOCKET_THREADS = 2
LANE_THREADS = 7
DATABASES = {
    "default": environment.database(
        DATA_DIR, connections=REQUEST_THREADS + SOCKET_THREADS + LANE_THREADS + 6
    )
}
SQLITE_WAL_BYTES = environment.WAL_BYTES
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_MORE_GAMES = [*environment.packages("GAMENIGHT_EXTRA_GAMES"), *environment.installed_games()]
GAME_APPS = list(dict.fromkeys(["zombie_dice", "not_another_zombie", *_MORE_GAMES]))
INSTALLED_APPS = [
    "config",
    "games",
    "games.web",
    "games.work",
    "games.store",
    "games.accounts",
    "games.languages",
    "games.retries",
    "games.realtime",
    "games.tables",
    "games.history",
    "games.nights",
    "games.series",
    "games.office",
    "games.homescreen",
    "games.notices",
    "games.people",
    *GAME_APPS,
    "games.kit",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "corsheaders",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
# What tables calls in the apps above it, in this order: see `games.tables.hooks`.
TABLE_HOOKS = [f"games.{app}.table_hooks" for app in ("history", "nights", "series", "notices")]
MIDDLEWARE = [
    "config.serving.probes.answer_first",
    "config.serving.metrics.measure_requests",
    "config.serving.compression.GZipPages",
    "config.serving.proxy.notice_trouble",
    "django.middleware.security.SecurityMiddleware",
    "games.web.middleware.content_security_policy",
    "corsheaders.middleware.CorsMiddleware",
    "games.languages.middleware.in_readers_language",
    "games.web.middleware.ProblemMiddleware",
    "config.serving.uploads.read_in_a_lane",
    "games.web.double_submits.count_forms_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "games.accounts.middleware.AccessMiddleware",
    "games.store.middleware.store_time_zone",
    "django.contrib.messages.middleware.MessageMiddleware",
    "games.web.middleware.limit_pages",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "games.retries.middleware.IdempotencyMiddleware",
]
ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside this package.
        "DIRS": [
            BASE_DIR / ("templates" if (BASE_DIR / "manage.py").exists() else "config/templates")
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "games.store.context.store",
                "games.web.address.context",
                "config.serving.proxy.context",
            ]
        },
    }
]
# `games.web.limits` holds each path to its own limit. A roster's preview sends its file as a field.
DATA_UPLOAD_MAX_MEMORY_SIZE = 5 * 1024 * 1024
STATIC_URL = "/static/"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "config.assets.build.Storage"},
}
LANGUAGE_CODE = "en"
LOCALE_PATHS = [DATA_DIR / "locale"]
# With Django's whole list, a phone set to Arabic would get English text in a mirrored page.
LANGUAGES = environment.languages([*LOCALE_PATHS, BASE_DIR / "games" / "locale"])
TIME_ZONE = "UTC"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["games.accounts.backends.PasswordBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "/account/sign-in/"
LOGIN_REDIRECT_URL = "/"
SESSION_ENGINE = "games.accounts.access.sessions"
SESSION_COOKIE_AGE = LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LANGUAGE_COOKIE_SAMESITE = "Lax"
LANGUAGE_COOKIE_HTTPONLY = True

# On a shop's network the machine's address is not known in advance, and may change.
ALLOWED_HOSTS = ["*"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "config.serving.proxy.csrf_failure"
CORS_ALLOWED_ORIGINS = environment.origins("GAMENIGHT_ALLOWED_ORIGINS", scheme="https")
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = (*default_headers, "idempotency-key")
CORS_EXPOSE_HEADERS = ["Retry-After", "Idempotent-Replayed"]
if TRUSTED_PROXIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
# Over plain HTTP browsers ignore this header, and complain of it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if BEHIND_TLS else None
if BEHIND_TLS:
    ALLOWED_HOSTS = [urlsplit(PUBLIC_URL).hostname or "", "localhost", "127.0.0.1", "[::1]"]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # At a store's main domain these two would bind its other sites to HTTPS as well.
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = environment.flag(
        "GAMENIGHT_HSTS_SUBDOMAINS", default=False
    )
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

CACHES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}
CHANNEL_LAYERS: dict[str, dict[str, Any]] = {}
if REDIS_URL:
    CACHES["shared"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": f"gamenight-{KEY_PRINT}",
        "OPTIONS": {"socket_timeout": 0.5, "socket_connect_timeout": 0.5},
    }
    # The other Redis layer drops idle sockets, and all of them when Redis restarts.
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL], "prefix": f"gamenight-{KEY_PRINT}"},
    }

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "games.accounts.access.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["games.web.rest.RequestThrottle"],
    "DEFAULT_PARSER_CLASSES": ["games.web.json.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["games.web.json.Renderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "games.web.json.AlwaysJSON",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "games.web.schema.Schema",
    "EXCEPTION_HANDLER": "games.web.rest.exception_handler",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Game Night",
    "DESCRIPTION": "Tables, moves and history. The sockets' messages are the components "
    "ServerMessage and ClientMessage.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": [
        "games.web.schema.add_components",
        "games.tables.wire.schema.add_games",
        "games.history.wire.schema.add_real_matches",
        "games.retries.schema.add_header",
    ],
}

LOG_LEVEL = environment.choice(
    "GAMENIGHT_LOG_LEVEL", ["DEBUG", "INFO", "WARNING", "ERROR"], default="WARNING"
)
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": logs.Formatter, "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s"}
    },
    "filters": {"once": {"()": logs.SayOnce}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["once"]}
    },
    "root": {"handlers": ["console"], "level": LOG_LEVEL},
    "loggers": {
        # A refused request is no fault of the server, and its path may hold a private table's code.
        "django": {"handlers": [], "level": "ERROR"},
        "channels_redis.pubsub": {"filters": [logs.redis_outage_in_one_line]},
        # It would report each connection of an outage that the service reports once.
        "psycopg": {"level": "ERROR"},
        # It would warn when it withdraws a name from an address that no longer exists.
        "zeroconf": {"level": "ERROR"},
    },
}
