package org.jadios.cli.jadios.xdmf;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jadios.cli.jadios.common.DisplayText;

/** Collects what a user should know about arrays, so that each matter takes one line however many steps it concerns. */
final class Warnings {
    private static final int NAMES_SHOWN = 5;

    private final Map<String, Set<String>> names = new LinkedHashMap<>();

    void leftOut(String name, String reason) {
        add("Left out, since " + reason, name);
    }

    void add(String matter, String name) {
        names.computeIfAbsent(matter, key -> new LinkedHashSet<>()).add(StepArrays.relative(name));
    }

    List<String> lines() {
        return names.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + some(entry.getValue()))
                .toList();
    }

    private static String some(Set<String> names) {
        String shown =
                names.stream().limit(NAMES_SHOWN).map(DisplayText::printable).collect(Collectors.joining(", "));
        return names.size() > NAMES_SHOWN ? shown + " and " + (names.size() - NAMES_SHOWN) + " more" : shown;
    }
}
