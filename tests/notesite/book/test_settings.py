import logging


def test_unsupported_material_settings_log_warnings(sample, caplog):
    caplog.set_level(logging.WARNING)
    sample.render_pages()
    assert not caplog.messages
    sample.write_config(
        theme={
            "name": "material",
            "features": ["navigation.tabs"],
            "font": False,
        },
        extra={"analytics": {}, "mine": 1},
        plugins=["notesite", "search"],
    )
    sample.render_page("---\nhide: [toc]\n---\n")
    setting_names = [message.split("`")[1] for message in caplog.messages]
    assert setting_names == [
        "theme.features",
        "extra.analytics",
        "plugins.search",
        "page.hide",
    ]
