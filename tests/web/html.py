"""Reads the pages that Django's test client returns, and presses their buttons."""

from lxml import html


def parsed(response):
    return html.fromstring(response.text)


def text_of(response, xpath="//body"):
    """What a reader sees, with runs of white space as one space."""
    return " ".join(" ".join(each.text_content() for each in parsed(response).xpath(xpath)).split())


def with_class(name):
    return f"//*[contains(concat(' ', @class, ' '), ' {name} ')]"


def link_to(response, label):
    return parsed(response).xpath("//a[normalize-space()=$label]/@href", label=label)[0]


def answer(client, response, label, values=None):
    """Answers the question that the server asked."""
    assert parsed(response).xpath("//form[@id='answer']"), "No question was asked."
    return press(client, response, label, values)


def press(client, response, label, values=None):
    """Sends the form of the button with that label, as a browser without scripts would."""
    button = parsed(response).xpath("//button[normalize-space()=$label]", label=label)[0]
    form = button.xpath("ancestor::form")[0]
    fields = fields_sent_by(button)
    send = client.post if form.method == "POST" else client.get
    return send(
        button.get("formaction") or form.action or response.request["PATH_INFO"], fields | (values or {}), follow=True
    )


def fields_sent_by(button):
    fields = {}
    for name, value in button.xpath("ancestor::form")[0].form_values():
        fields.setdefault(name, []).append(value)
    if button.get("name"):
        fields[button.get("name")] = [button.get("value")]
    return fields
