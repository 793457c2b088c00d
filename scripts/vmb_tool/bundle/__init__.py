"""`vmb bundle`: a finding as a stand-alone program and a bug report."""
