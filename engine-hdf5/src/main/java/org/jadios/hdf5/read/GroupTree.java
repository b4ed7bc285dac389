package org.jadios.hdf5.read;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.Attributes;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.VariableSpec;
import org.jadios.hdf5.layout.DatatypeAttributes;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.NetcdfNames;
import org.jadios.hdf5.parse.GroupLink;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jadios.hdf5.parse.LinkResolver;

/**
 * Finds all variables and attributes below one group, which is a step's group or the root of a plain file. It follows
 * soft and external links.
 */
final class GroupTree {
    /** Groups that are linked more than once can multiply a few objects into endless names. */
    private static final int MAX_REPEATS = 100_000;

    final Map<String, VariableDataset> members = new HashMap<>();
    final Map<String, VariableSpec<?>> specs = new HashMap<>();
    final Map<String, Attribute> attributes = new HashMap<>();
    final List<String> notices = new ArrayList<>();

    /** A line for each attribute or object that is damaged, and costs nothing else. */
    final List<String> damage = new ArrayList<>();

    /** The links of each group, as {@link StepListing} has them. */
    final Map<String, Set<String>> names = new HashMap<>();

    private final LinkResolver resolver;
    private final String prefix;
    private final boolean ours;
    private final Set<Hdf5Object> entered = new HashSet<>();
    private final Deque<Hdf5Object> ancestors = new ArrayDeque<>();
    private final Map<Long, String> datasetPaths = new HashMap<>();
    private final Map<String, Hdf5Object> withDimensions = new TreeMap<>();
    private int repeats;

    /**
     * Walks a group.
     *
     * @param prefix the group's path, which is empty for the root
     * @param ours whether jadios wrote the step, so that a fault is damage to it rather than one odd object
     */
    GroupTree(RootGroup root, Hdf5Object group, String prefix, boolean ours) {
        this(root, group, group.links(), prefix, ours);
    }

    /** Walks some links of a group. */
    GroupTree(RootGroup root, Hdf5Object group, Map<String, GroupLink> links, String prefix, boolean ours) {
        resolver = new LinkResolver(root.group());
        this.prefix = prefix;
        this.ours = ours;
        walk(group, links, prefix);
        for (Map.Entry<String, Hdf5Object> dataset : withDimensions.entrySet()) {
            addDimensionList(dataset.getKey(), dataset.getValue());
        }
    }

    /** Returns whether every object was reached and can be read, and is of a type that is the same in all steps. */
    boolean isPlain() {
        for (VariableSpec<?> spec : specs.values()) {
            if (spec.unreadable() != null || spec.type() == DataType.STRUCT) {
                return false;
            }
        }
        return notices.isEmpty();
    }

    /** Shows the references to a dataset's dimension scales as their paths, which a copy of the file can carry. */
    private void addDimensionList(String variable, Hdf5Object dataset) {
        try {
            String[] paths = dataset.dimensionScales().stream()
                    .map(scales -> scales.isEmpty() ? "" : datasetPaths.getOrDefault(scales.get(0), ""))
                    .toArray(String[]::new);
            String name = variable + "/" + NetcdfNames.DIMENSION_LIST;
            if (paths.length > 0) {
                attributes.put(name, Attribute.ofArray(name, DataType.STRING, paths));
            }
        } catch (DamagedException | UnsupportedException e) {
            notices.add(variable + ": its dimensions are left out: " + Failures.describe(e));
        }
    }

    private void walk(Hdf5Object group, Map<String, GroupLink> links, String groupPath) {
        repeats += entered.add(group) ? 0 : links.size() + 1;
        if (ancestors.contains(group) || ancestors.size() > Hdf5Names.MAX_DEPTH || repeats > MAX_REPEATS) {
            notices.add("group " + groupPath + " is left out: it is linked in a loop, or nested too deeply");
            return;
        }
        ancestors.push(group);
        names.put((groupPath + "/").substring(prefix.length() + 1), links.keySet());
        for (Map.Entry<String, GroupLink> link : new TreeMap<>(links).entrySet()) {
            String path = groupPath + "/" + link.getKey();
            try {
                if (!Hdf5Names.isHidden(link.getKey())) {
                    Hdf5Object object = resolver.follow(group, link.getValue());
                    // A block table or checksums beside a link belong to no dataset of another file.
                    visit(
                            object,
                            path,
                            object.file().route().equals(group.file().route()) ? links : Map.of());
                }
            } catch (NotFoundException e) {
                notices.add("link " + path + " is left out: " + e.getMessage());
            } catch (DamagedException | UnsupportedException e) {
                if (ours && e instanceof DamagedException) {
                    throw Failures.within(path, e);
                }
                addUnreadable(path, e);
            } catch (AdiosException e) {
                // Another file that cannot be read, as for lack of permission, costs only what lies in it.
                if (link.getValue().address() != -1 && group.file().route().isEmpty()) {
                    throw e;
                }
                addUnreadable(path, e);
            }
        }
        ancestors.pop();
    }

    private void addUnreadable(String path, AdiosException failure) {
        String reason = Failures.describe(failure);
        if (failure instanceof DamagedException) {
            damage.add(path + ": " + reason);
        }
        specs.put(name(path), new VariableSpec<>(name(path), DataType.STRUCT, Kind.GLOBAL_ARRAY, 1, reason));
        members.remove(name(path));
    }

    private void visit(Hdf5Object object, String path, Map<String, GroupLink> siblings) {
        if (object.isGroup()) {
            walk(object, resolver.linksOf(object), path);
            addAttributes(name(path), object.attributes());
        } else if (!object.isDataset()) {
            // A named datatype.
            addAttributes(name(path), object.attributes());
        } else {
            VariableDataset member = VariableDataset.read(object.file(), object, path, name(path), siblings);
            members.put(member.spec().name(), member);
            specs.put(member.spec().name(), member.spec());
            List<Attribute> ofDatatype = new ArrayList<>();
            DatatypeAttributes.describe(
                    member.spec().name() + "/", member.dataset().element().stored(), ofDatatype);
            for (Attribute attribute : ofDatatype) {
                attributes.put(attribute.name(), attribute);
            }
            addAttributes(member.spec().name(), member.attributes());
            if (prefix.isEmpty() && object.file().route().isEmpty()) {
                datasetPaths.putIfAbsent(object.address(), path);
                if (member.attributes().messages().containsKey(NetcdfNames.DIMENSION_LIST)) {
                    withDimensions.put(member.spec().name(), object);
                }
            }
        }
    }

    /** In a plain file a variable is named by its absolute path, as ADIOS2 names it. */
    private String name(String path) {
        return prefix.isEmpty() ? path : path.substring(prefix.length() + 1);
    }

    private void addAttributes(String owner, Hdf5Object.AttributeSet set) {
        for (Attribute attribute : set.byName().values()) {
            String full = owner + "/" + attribute.name();
            Attribute named = attribute.withName(full);
            Attribute displaced = attributes.put(full, named);
            Attributes.addUnderFreeName(attributes, named.equals(displaced) ? null : displaced);
            if (!attribute.isUtf8()) {
                notices.add(Attributes.notUtf8("attribute", full));
            }
        }
        for (String line : set.skipped()) {
            notices.add(owner + ": " + line);
        }
        for (String line : set.damage()) {
            damage.add(owner + ": " + line);
        }
    }
}
