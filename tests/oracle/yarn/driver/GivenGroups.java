import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.security.GroupMappingServiceProvider;

/** Users have the groups that their latest submission named, not those of this host. */
public final class GivenGroups implements GroupMappingServiceProvider {
  static final Map<String, List<String>> BY_USER = new HashMap<>();

  public List<String> getGroups(String user) {
    return BY_USER.getOrDefault(user, List.of());
  }

  public Set<String> getGroupsSet(String user) {
    return new LinkedHashSet<>(getGroups(user));
  }

  public void cacheGroupsRefresh() {}

  public void cacheGroupsAdd(List<String> groups) {}
}
