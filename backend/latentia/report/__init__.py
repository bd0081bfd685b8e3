"""Tables, figures and prose, each defined once for every interface."""
