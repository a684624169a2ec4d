"""The rule engine. It uses only the standard library, because `shipped` joins these modules into `fix.py`."""
