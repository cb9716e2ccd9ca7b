"""What can be learnt from a crawled link map: answers, files for other tools, and its picture."""
