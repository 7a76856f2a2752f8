"""Turns an episode into RGB-D frames. It needs the `sim` extra, EGL and Sweet Home 3D's furniture."""
