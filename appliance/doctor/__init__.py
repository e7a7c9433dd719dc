"""`appliance doctor`: tries each part of the set-up in turn, and says how to mend what is wrong."""
