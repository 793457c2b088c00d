"""The one owner of launches, restarts, time limits and result folders."""
