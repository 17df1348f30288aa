"""The codes of the warnings, and what each means."""

MEANINGS = {
    "unread-key": "Nothing reads this key. A near miss comes with the real name.",
    "not-supplied": "A file that the configuration refers to was not given, so its content is unknown.",
    "not-modelled": "The configuration uses something whose effect queueconf does not work out.",
    "refresh-differs": "A refresh leaves a queue with another value than a restart would give it.",
}
