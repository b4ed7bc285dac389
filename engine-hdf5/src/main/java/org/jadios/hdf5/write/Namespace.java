package org.jadios.hdf5.write;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jadios.Attribute;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.Declaration;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.StepMark;
import org.jspecify.annotations.Nullable;

/**
 * Checks that the names of variables and attributes can be stored in HDF5, where a slash makes a group and a path names
 * one object.
 */
final class Namespace {
    /** HDF5 keeps a name in a message of at most 64 KiB. */
    private static final int MAX_NAME_BYTES = 60_000;

    private final Map<String, String> datasets = new HashMap<>();
    private final Map<String, String> groups = new HashMap<>();

    /** Takes a variable's paths, and returns whether it is new. */
    boolean add(String variable) {
        String path = Hdf5Names.path(variable);
        if (datasets.putIfAbsent(path, variable) != null) {
            return false;
        }
        for (String parent : parents(path)) {
            groups.putIfAbsent(parent, variable);
        }
        return true;
    }

    /** Fails unless the variables can be stored beside each other and the earlier ones. Takes no paths. */
    void check(List<Declaration> variables) {
        Namespace added = new Namespace();
        for (Declaration variable : variables) {
            checkName(variable.name());
            checkFree(variable.name());
            added.checkFree(variable.name());
            added.add(variable.name());
        }
    }

    private void checkFree(String variable) {
        String path = Hdf5Names.path(variable);
        checkSame(datasets.get(path), variable);
        checkSame(groups.get(path), variable);
        for (String parent : parents(path)) {
            checkSame(datasets.get(parent), variable);
        }
    }

    private static void checkSame(@Nullable String other, String variable) {
        if (other != null && !other.equals(variable)) {
            throw new UnsupportedException(("HDF5 cannot hold the variables '%s' and '%s' together: a slash"
                            + " makes a group, and one path names one group or one dataset")
                    .formatted(other, variable));
        }
    }

    private static List<String> parents(String path) {
        List<String> parents = new ArrayList<>();
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            parents.add(path.substring(0, slash));
        }
        return parents;
    }

    static void checkName(String variable) {
        checkLength(variable);
        String[] parts = Hdf5Names.path(variable).split("/", -1);
        if (parts.length > Hdf5Names.MAX_DEPTH) {
            throw refusal(variable, "it has more than " + Hdf5Names.MAX_DEPTH + " parts");
        }
        for (String part : parts) {
            if (part.isEmpty() || part.equals(".")) {
                throw refusal(variable, "a slash makes a group, and a part between slashes cannot be empty or '.'");
            }
            if (Hdf5Names.isHidden(part)) {
                throw refusal(
                        variable,
                        "the layout reserves " + Hdf5Names.TABLE_PREFIX + " and " + Hdf5Names.CHECKSUMS_PREFIX);
            }
        }
    }

    static void checkAttribute(Attribute attribute) {
        checkLength(attribute.name());
        if (attribute.name().equals(StepMark.NAME)) {
            throw refusal(attribute.name(), "the layout reserves it");
        }
    }

    static void checkLength(String name) {
        if (name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
            throw refusal(name.substring(0, 40) + "...", "it has more than " + MAX_NAME_BYTES + " bytes");
        }
    }

    static UnsupportedException refusal(String name, String reason) {
        return new UnsupportedException("HDF5 cannot store the name '" + name + "': " + reason);
    }
}
