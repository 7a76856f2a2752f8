"""A household simulator with exact ground truth. Start at `episode.generate`.

The world is in metres with z up. People and things have their own frame: x forward, y left, z up.
Only `render` needs OpenGL and the meshes.
"""
