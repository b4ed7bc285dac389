package org.jadios.cli.openpmd;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.StreamEngine;

/**
 * One iteration of an openPMD dataset: the step that has it, its number, and the group that holds it. That is {@code data/50/}
 * where each iteration has a group, {@code data/%T/} in a series of such files, and {@code data/} where all share their names.
 */
public record Iteration(long step, long number, String group) {
    static final String SHARED_GROUP = "data/";
    static final String SNAPSHOT = "/data/snapshot";

    /** In BP, the attribute of this name and a group's path holds the last step that had the group. */
    static final String GROUP_TABLE = "__openPMD_groups";

    private static final Pattern NUMBERED = Pattern.compile("/?(data/(%T|[0-9]{1,18})/).*", Pattern.DOTALL);

    /** Returns an attribute whether or not the dataset spells it with its leading slash. */
    static Optional<Attribute> find(Map<String, Attribute> attributes, String absoluteName) {
        return Optional.ofNullable(attributes.getOrDefault(absoluteName, attributes.get(absoluteName.substring(1))));
    }

    /** Returns the text of such an attribute, or an empty string. */
    static String text(Map<String, Attribute> attributes, String absoluteName) {
        return find(attributes, absoluteName)
                .filter(found -> found.type() == DataType.STRING && found.length() == 1)
                .map(found -> found.value(DataType.STRING))
                .orElse("");
    }

    /** Returns the iterations that a step brings, by rising number, and none unless the dataset is openPMD. */
    public static List<Iteration> of(ReadEngine in, long step) {
        SortedMap<String, Attribute> attributes = in.attributes(step);
        if (find(attributes, "/openPMD").isEmpty()) {
            return List.of();
        }
        if (text(attributes, "/iterationEncoding").equals("variableBased")) {
            long number = find(attributes, SNAPSHOT)
                    .filter(snapshot -> snapshot.type().isReal() && snapshot.length() > 0)
                    .map(snapshot -> ((Number) snapshot.values().get(0)).longValue())
                    .orElse(step);
            return List.of(new Iteration(step, number, SHARED_GROUP));
        }
        List<String> names = new ArrayList<>();
        in.variables(step).forEach(variable -> names.add(variable.name()));
        boolean alone = step == 0
                || in instanceof StreamEngine
                || !in.file(step).equals(in.info().path());
        names.addAll((alone ? attributes : in.changedAttributes(step - 1, step)).keySet());
        SortedMap<Long, Iteration> found = new TreeMap<>();
        for (String name : names) {
            Matcher numbered = NUMBERED.matcher(name);
            if (numbered.matches()) {
                long number = numbered.group(2).equals("%T") ? in.fileNumber(step) : Long.parseLong(numbered.group(2));
                found.putIfAbsent(number, new Iteration(step, number, numbered.group(1)));
            }
        }
        return List.copyOf(found.values());
    }

    /** Returns the name under which a file of a series stores a variable that the series shows in {@code data/%T/}. */
    public static String storedName(ReadEngine in, long step, String name) {
        return find(in.attributes(step), "/openPMD").isEmpty()
                        || in.file(step).equals(in.info().path())
                ? name
                : name.replaceFirst("^(/?data/)%T/", "$1" + in.fileNumber(step) + "/");
    }

    /** Returns the part of a name below the group of whichever iteration has it, or nothing. */
    static Optional<String> pathInAny(String name) {
        Matcher numbered = NUMBERED.matcher(name);
        return numbered.matches()
                ? Optional.of(name.substring(numbered.end(1)))
                : new Iteration(0, 0, SHARED_GROUP).pathOf(name);
    }

    /** Returns the part of a name below this iteration's group, such as {@code meshes/E/x}, or nothing. */
    Optional<String> pathOf(String name) {
        int start = name.startsWith("/") ? 1 : 0;
        return name.startsWith(group, start) ? Optional.of(name.substring(start + group.length())) : Optional.empty();
    }

    /**
     * Returns this iteration's attributes by their paths, without those that only earlier iterations of the same names had.
     *
     * @param arrays the paths of its arrays
     */
    SortedMap<String, Attribute> attributes(ReadEngine in, Set<String> arrays) {
        SortedMap<String, Attribute> all = in.attributes(step);
        Attribute now = group.equals(SHARED_GROUP) ? all.get(GROUP_TABLE + "/") : null;
        SortedMap<String, Attribute> found = new TreeMap<>();
        for (String start : List.of("/" + group, group)) {
            all.subMap(start, start + Character.MAX_VALUE).forEach((name, attribute) -> {
                String path = name.substring(start.length());
                String owner = parentOf(path);
                boolean current;
                if (arrays.contains(owner)) {
                    // These two are left from when the array was a constant.
                    current = !Arrays.asList(owner + "/value", owner + "/shape").contains(path);
                } else if (owner.isEmpty() || now == null) {
                    current = !(group.equals(SHARED_GROUP) && path.equals("snapshot"));
                } else {
                    Attribute last = all.get(GROUP_TABLE + "/" + group + owner);
                    current = last != null && last.values().equals(now.values());
                }
                if (current) {
                    found.put(path, attribute);
                }
            });
        }
        return found;
    }

    /** Returns a path without its last part, which is empty at the top. */
    static String parentOf(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }
}
