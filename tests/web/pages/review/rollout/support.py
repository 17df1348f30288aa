"""Reads a rollout page and its downloads."""

import io
import zipfile

from tests.web.html import parsed, text_of, with_class


def kinds(response):
    """Returns the kind of each step on the page."""
    return [each.text for each in parsed(response).xpath("//p/span[contains(@class, 'tag step-')]")]


def ends(response):
    """Returns the line that says where the rollout starts and ends."""
    return text_of(response, with_class("rollout-ends") + "/p")


def downloaded(client, url):
    response = client.get(url)
    return response["Content-Disposition"].split('"')[1], response.getvalue()


def unzipped(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}
