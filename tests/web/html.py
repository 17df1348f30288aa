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


def press(client, response, label, values=None):
    """Sends the form of the button with that label, as a browser without scripts would."""
    button = parsed(response).xpath("//button[normalize-space()=$label]", label=label)[0]
    form = button.xpath("ancestor::form")[0]
    fields = dict(form.form_values()) | ({button.get("name"): button.get("value")} if button.get("name") else {})
    send = client.post if form.method == "POST" else client.get
    return send(
        button.get("formaction") or form.action or response.request["PATH_INFO"], fields | (values or {}), follow=True
    )
