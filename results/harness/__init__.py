"""What every benchmark needs: processes under time limits, hardware names and tables."""
