from html.parser import HTMLParser


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values = {}

    def handle_starttag(self, tag, attrs):
        field = dict(attrs)
        is_off = field.get("type") in ("checkbox", "radio") and "checked" not in field
        if tag == "input" and field.get("type") not in ("submit", "file") and not is_off:
            self.values[field["name"]] = field.get("value", "on" if "checked" in field else "")


def inputs_of(page):
    """What a browser would send from the `input` elements of this page."""
    fields = _Fields()
    fields.feed(page.text)
    return fields.values
