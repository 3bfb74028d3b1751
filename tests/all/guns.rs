//! The census and `identify` agree on what grows.
