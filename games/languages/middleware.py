from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers

from games.languages import choosing
from games.web.middleware import View


def in_readers_language(get_response: View) -> View:
    """Django's `LocaleMiddleware` would know no `?lang=`, and leave its language switched on."""

    def middleware(request: HttpRequest) -> HttpResponse:
        language = request.LANGUAGE_CODE = choosing.of_request(request)
        with choosing.speaking(language):
            response = get_response(request)
        patch_vary_headers(response, ["Accept-Language"])
        response.headers.setdefault("Content-Language", language)
        return response

    return middleware
