"""Sets up Django. What an installation may change comes from environment variables, which the manual lists."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from queueconf.core.text.inputs import MAX_FILE_BYTES
from queueconf.web.apps.notices.environment import mail_server, webhook
from queueconf.web.apps.signin import environment as sign_in
from queueconf.web.common import environment


def _asset_folder(name: str) -> Path:
    """A wheel holds templates and static files inside the package, and a checkout beside it."""
    package = Path(__file__).resolve().parents[2]
    return package / f"_{name}" if (package / f"_{name}").is_dir() else package.parent / name


environment.refuse_misspellings()

DEBUG = environment.choice("QUEUECONF_DEBUG", ("0", "1"), default="0") == "1"
SECRET_KEY = environment.secret_key()
DATABASES = {"default": environment.database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

PUBLIC_URL = environment.public_url()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if _public_host := urlsplit(PUBLIC_URL).hostname:
    ALLOWED_HOSTS.append(f"[{_public_host}]" if ":" in _public_host else _public_host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
TRUSTED_PROXIES = environment.networks("QUEUECONF_TRUSTED_PROXIES")
# Only once the proxies are named. Until then, X-Forwarded-Proto cannot be relied on to give the browser's scheme.
SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https:") and bool(TRUSTED_PROXIES)
SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
SECURE_HSTS_SECONDS, SECURE_HSTS_INCLUDE_SUBDOMAINS, SECURE_HSTS_PRELOAD = environment.hsts()
# Browsers share cookies among all ports of a host, and other Django apps use the default names.
SESSION_COOKIE_NAME = "queueconf_session"
CSRF_COOKIE_NAME = "queueconf_csrf"
CSRF_FAILURE_VIEW = "queueconf.web.common.error_pages.csrf_failure"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

TASKS = {
    "default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": ["default", "live", "mail", "webhook"]},
}
MAIL_SERVER = mail_server()
WEBHOOK = webhook()
# For links in notices where there is no PUBLIC_URL. `serve` tells its worker where it listens.
LOCAL_URL = "http://127.0.0.1:8000"

MAX_REQUEST_BYTES = 3 * MAX_FILE_BYTES
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_REQUEST_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

INSTALLED_APPS = [
    "axes",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "django_tasks_db",
    "ninja",
    "template_partials",
    "queueconf.web.apps.accounts",
    "queueconf.web.apps.tokens",
    "queueconf.web.apps.audit",
    "queueconf.web.apps.background",
    "queueconf.web.apps.changes",
    "queueconf.web.apps.clusters",
    "queueconf.web.apps.live",
    "queueconf.web.apps.notices",
    "queueconf.web.apps.results",
    "queueconf.web.apps.rollout",
    "queueconf.web.apps.job_replay",
    "queueconf.web.apps.signin",
]
MIDDLEWARE = [
    "queueconf.web.config.health.AnswerHealthChecks",
    "queueconf.web.common.proxies.TrustProxyHeaders",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "queueconf.web.config.logs.log_requests",
    "csp.middleware.CSPMiddleware",
    "queueconf.web.api.errors.as_json",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "queueconf.web.config.handler.RefuseMalformedRequests",
    "queueconf.web.common.middleware.RefuseLargeRequests",
    "queueconf.web.common.middleware.PageHeaders",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "queueconf.web.apps.signin.proxy.SignOutWhenProxyUserChanges",
    "queueconf.web.common.middleware.SignInRequired",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "queueconf.web.common.questions.AskQuestions",
    "axes.middleware.AxesMiddleware",
    "queueconf.web.pages.workbench.waiting.show_progress",
]
ROOT_URLCONF = "queueconf.web.config.urls"
WSGI_APPLICATION = "queueconf.web.wsgi.application"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
ACCOUNT_BACKEND = "django.contrib.auth.backends.ModelBackend"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", ACCOUNT_BACKEND]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_USERNAME_CALLABLE = "queueconf.web.apps.accounts.throttle.counted_name"
AXES_CLIENT_IP_CALLABLE = "queueconf.web.apps.accounts.throttle.counted_address"
AXES_LOCKOUT_CALLABLE = "queueconf.web.apps.accounts.throttle.lockout_page"
SIGN_IN_PROVIDER = sign_in.provider()
SIGN_IN_PROXY = sign_in.proxy()
ADMIN_GROUP = sign_in.group("QUEUECONF_ADMIN_GROUP")
REQUIRED_GROUP = sign_in.group("QUEUECONF_REQUIRED_GROUP")
LAPSE_DAYS = sign_in.lapse_days()
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "clusters"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_asset_folder("templates")],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "template_partials.templatetags.partials",
                "queueconf.web.pages.common.template_filters",
                "queueconf.web.pages.workbench.template_tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "queueconf.web.pages.admin.signin.context.single_sign_on",
            ],
        },
    }
]
FORM_RENDERER = "queueconf.web.common.forms.FormRenderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [_asset_folder("static")]
WHITENOISE_USE_FINDERS = True

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "queueconf.web.config.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {
        "handlers": ["stderr"],
        "level": environment.choice("QUEUECONF_LOG_LEVEL", ("info", "warning", "error"), default="info").upper(),
    },
    "loggers": {
        "django": {"handlers": [], "level": "NOTSET"},
        # Below this, they repeat our own lines about requests and sign-ins.
        "django.request": {"level": "ERROR"},
        "axes": {"level": "ERROR"},
    },
}
