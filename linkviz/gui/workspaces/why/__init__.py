"""The Why? panel: from what the errors share down to a variable, and to one link."""

from linkviz.gui.workspaces.why.cards import apply_remedy
from linkviz.gui.workspaces.why.panel import WhyPanel

__all__ = ["WhyPanel", "apply_remedy"]
