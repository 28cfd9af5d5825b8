"""Pictures, video and the web player. Importing this package enters their writers in the registry."""

from walkon.formats.registry import register_writer

register_writer(".mp4", "walkon.render.video:write_mp4")
register_writer(".png", "walkon.render.sheet:write_png")
register_writer(".html", "walkon.render.player:write_html", requirement="walkon.render.player:require_bundle")
