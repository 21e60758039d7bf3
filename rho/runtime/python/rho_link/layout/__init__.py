"""Layouts as plain data: parsed, compared and translated. It begins at `verdicts.NodeLayouts`."""
