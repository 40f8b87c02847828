"""Reading tables beside pandas, and writing the results of many fits."""
