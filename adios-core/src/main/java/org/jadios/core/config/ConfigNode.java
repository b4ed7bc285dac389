package org.jadios.core.config;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jadios.UsageException;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.Spelling;

/**
 * A node in the tree of a parsed configuration file, XML or YAML. XML's attributes and elements are both children, and
 * each item of a YAML list is
 * a child under the list's name, so the two forms look alike.
 *
 * @param text the value of a node without children
 * @param origin the file and line
 */
record ConfigNode(String name, String text, List<ConfigNode> children, String origin) {
    /** Returns the children of the given name, whatever its case. */
    List<ConfigNode> all(String child) {
        return children.stream().filter(node -> node.is(child)).toList();
    }

    boolean is(String other) {
        return name.equalsIgnoreCase(other);
    }

    boolean isEmpty() {
        return children.isEmpty() && text.isBlank();
    }

    Optional<ConfigNode> optional(String child) {
        List<ConfigNode> found = all(child);
        if (found.size() > 1) {
            throw found.get(1).fault("'" + child + "' is given twice");
        }
        return found.stream().findFirst();
    }

    ConfigNode required(String child) {
        List<String> present = children.stream().map(ConfigNode::name).toList();
        return optional(child)
                .orElseThrow(() -> fault((name.isEmpty() ? "this entry" : Spelling.quote(name)) + " needs '" + child
                        + "'"
                        + Spelling.nearest(child, present)
                                .map(near -> ", but has " + Spelling.quote(near))
                                .orElse("")));
    }

    /** Returns this node's name and text. */
    ConfigEntry entry() {
        if (!children.isEmpty()) {
            throw fault(Spelling.quote(name) + " takes one value, but has entries nested in it");
        }
        return new ConfigEntry(name, text, origin);
    }

    /** Warns of children that have none of the given names. */
    void expect(Consumer<String> warnings, String... known) {
        List<String> names = List.of(known);
        if (!text.isBlank()) {
            throw fault("found the text " + Spelling.quote(text.strip()) + " in place of " + String.join(", ", names));
        }
        for (ConfigNode child : children) {
            if (names.stream().noneMatch(child::is)) {
                String what = child.name.isEmpty() ? child.text.strip() : child.name;
                warnings.accept(child.origin + ": ignoring " + Spelling.quote(what) + ", which has no meaning here"
                        + Spelling.hint(what, names));
            }
        }
    }

    UsageException fault(String message) {
        return new UsageException(origin + ": " + message);
    }
}
