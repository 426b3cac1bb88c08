"""The minimal sets of attributes that tell as much as all of them."""
