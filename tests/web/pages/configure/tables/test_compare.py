from tests.web.html import link_to, parsed, text_of
from tests.web.samples import wide_xml

BOTH = "compare/?left=root.prod.etl&right=root.prod.streaming"


def row(response, name):
    return text_of(response, f"//tr[th/code[.='{name}'] or th[.='{name}']]/td")


def test_only_differences_show_until_more_is_asked_for(site_admin, cluster_with):
    keys = {"root.prod.etl.note": "<b>", "root.prod.etl.priority": "0"}
    at = cluster_with(keys, presets={"p": {"ordering-policy": "fair"}}, uses={"root.prod.streaming": ("p",)})
    page = site_admin.get(f"{at}/{BOTH}")
    assert row(page, "Presets") == "none p"
    assert row(page, "ordering-policy") == "fifo default fair preset p"
    assert row(page, "note") == "<b> set here not set"
    assert row(page, "priority") == row(page, "state") == ""
    assert row(site_admin.get(f"{at}/{BOTH}&show=sources"), "priority") == "0 set here 0 default"
    assert row(site_admin.get(f"{at}/{BOTH}&show=all"), "state") == "RUNNING default RUNNING default"


def test_a_property_of_one_kind_only(editor):
    page = editor.get("/clusters/alpha/latest/compare/?left=root.prod.etl&right=root.prod")
    assert row(page, "user-limit-factor") == "2 set here does not apply"


def test_part_of_a_path_leads_to_the_queue(editor):
    page = editor.get("/clusters/alpha/latest/compare/?left=root.prod.etl&right=stream")
    assert link_to(page, "root.prod.streaming").endswith(BOTH)


def test_the_pickers_offer_a_few_matches(site_admin, cluster_with):
    url = f"{cluster_with(text=wide_xml(120))}/compare/"
    assert len(parsed(site_admin.get(url)).xpath("//option")) == 40
    typed = site_admin.get(url, {"right": "Q119"}, headers={"HX-Target": "right-paths"})
    assert typed.text.strip() == '<option value="root.q119"></option>'
