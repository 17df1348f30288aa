"""What yarn-site.xml says of the cluster's ResourceManagers."""

import re

# In a pair, each of the first kind ends in a ResourceManager's id.
ADDRESS_KEY = re.compile(r"yarn\.resourcemanager\.(hostname|webapp\.(https\.)?address)(\.[\w-]+)?|yarn\.http\.policy")
