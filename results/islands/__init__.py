"""What islands find, beside independent runs."""
