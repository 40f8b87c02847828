echo called >> "$CALLS"
read -r x y < "$1"
echo $((x * x + y * y))
