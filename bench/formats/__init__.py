"""An input of any size for each reader."""
