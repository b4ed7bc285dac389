package org.jadios.cli.openpmd;

import static org.jadios.cli.openpmd.Iteration.GROUP_TABLE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.UsageException;
import org.jadios.cli.data.StepCopy;
import org.jadios.cli.jadios.common.NameOptions;

/**
 * Arranges a copy of an openPMD dataset so that openPMD-api reads it. The output decides the iteration encoding:
 *
 * <ul>
 *   <li>A series is {@code fileBased}.
 *   <li>One HDF5 file is {@code groupBased}.
 *   <li>One BP dataset is {@code variableBased}, unless the input has a group for each iteration.
 * </ul>
 */
public final class OpenPmdCopy {
    private static final String INTERNAL = "__openPMD_internal/";
    private static final String BOOLEAN_MARK = "__is_boolean__";
    private static final String ENUM_NAMES = ".enum_names";
    private static final String ENUM_VALUES = ".enum_values";
    private static final String FILE_BASED = "fileBased";
    private static final String GROUP_BASED = "groupBased";
    private static final String VARIABLE_BASED = "variableBased";
    private static final List<String> ANNOUNCEMENTS = List.of("/meshesPath", "/particlesPath");

    private final Target target;
    private final ChosenRecords chosen;
    private final Map<StepCopy, List<Iteration>> steps = new LinkedHashMap<>();

    /** The groups of meshes and particles that any of the input's steps announces. */
    private final Set<String> announced = new TreeSet<>();

    /** The attributes of earlier iterations under shared names, and those of them that a later one lacks but will show. */
    private final Set<String> earlier = new HashSet<>();

    private final Set<String> inherited = new TreeSet<>();

    /** The output's, or empty where the input's stays. */
    private String encoding = "";

    /**
     * What a copy is written to.
     *
     * @param name the last part of the output's path
     */
    public record Target(String name, boolean hdf5, boolean series) {}

    private OpenPmdCopy(Target target, ChosenRecords chosen) {
        this.target = target;
        this.chosen = chosen;
    }

    /**
     * Plans the copy of some steps, unless they hold no openPMD iteration.
     *
     * @param onlyNamed whether variables were asked for by name, and not just excluded
     */
    public static Optional<OpenPmdCopy> of(
            ReadEngine in, long[] steps, NameOptions.Chosen chosen, boolean onlyNamed, Target target) {
        if (steps.length == 0
                || Iteration.find(in.attributes(steps[0]), "/openPMD").isEmpty()) {
            return Optional.empty();
        }
        OpenPmdCopy copy = new OpenPmdCopy(target, new ChosenRecords(chosen, onlyNamed));
        for (long step : steps) {
            copy.add(Iteration.of(in, step).stream()
                    .filter(iteration -> !copy.chosen.leavesOut(in, iteration))
                    .toList());
            ANNOUNCEMENTS.forEach(name -> copy.announced.add(Iteration.text(in.attributes(step), name)));
        }
        if (copy.steps.isEmpty()) {
            return Optional.empty();
        }
        copy.check(in);
        return Optional.of(copy);
    }

    private void check(ReadEngine in) {
        if (target.name.endsWith(".bp4") && !target.hdf5) {
            throw new UsageException("Cannot write " + target.name
                    + ": the copy is BP5, but openPMD-api would take it for BP4. End its name in .bp or .bp5");
        }
        if (encoding.isEmpty() || encoding.equals(VARIABLE_BASED)) {
            return;
        }
        Map<Long, Long> stepsByNumber = new HashMap<>();
        for (List<Iteration> iterations : steps.values()) {
            for (Iteration iteration : iterations) {
                Long first = stepsByNumber.put(iteration.number(), iteration.step());
                if (first != null) {
                    throw new UsageException(
                            "Cannot convert %s: steps %s and %s both have iteration %s, and %s has room for one. Choose with --steps"
                                    .formatted(
                                            in.info().path(),
                                            first,
                                            iteration.step(),
                                            iteration.number(),
                                            target.name));
                }
            }
        }
    }

    /** Adds the iterations of one of the input's steps. */
    private void add(List<Iteration> iterations) {
        for (Iteration iteration : iterations) {
            String own = "data/" + iteration.number() + "/";
            String from = iteration.group();
            StepCopy step;
            if (target.series) {
                encoding = FILE_BASED;
                step = new StepCopy(iteration.step(), iteration.number(), from, "/data/%T/");
            } else if (from.equals(own)) {
                step = new StepCopy(iteration.step(), 0, "data/", "/data/");
            } else {
                encoding = target.hdf5 ? GROUP_BASED : VARIABLE_BASED;
                step = new StepCopy(iteration.step(), 0, from, target.hdf5 ? "/" + own : "/data/");
            }
            steps.computeIfAbsent(step, unused -> new ArrayList<>()).add(iteration);
        }
    }

    /** Returns the output's steps. */
    public List<StepCopy> steps() {
        return target.series
                ? steps.keySet().stream()
                        .sorted(Comparator.comparingLong(StepCopy::fileNumber))
                        .toList()
                : List.copyOf(steps.keySet());
    }

    /** Returns whether the copy gives each iteration, which the input does not, a group of its own in one file. */
    public boolean groupsIterations() {
        return encoding.equals(GROUP_BASED);
    }

    /** Returns whether arrays of char must become int8. openPMD-api means numbers by them, and in HDF5 they would be text. */
    public boolean needsCharsAsNumbers() {
        return target.hdf5;
    }

    /** Returns what the user should know once all attributes have been copied. */
    public List<String> warnings(boolean compressedWithoutLoss) {
        List<String> warnings = new ArrayList<>();
        if (!inherited.isEmpty()) {
            warnings.add(
                    "One BP dataset cannot drop an attribute, so iterations without '" + String.join("', '", inherited)
                            + "' show that of an earlier one. A name with %T, or HDF5, keeps them apart");
        }
        if (compressedWithoutLoss && !target.hdf5) {
            warnings.add(
                    "openPMD-api reads this copy only if its ADIOS2 was built with Blosc. Any build reads compressed HDF5");
        }
        return warnings;
    }

    /** Returns all attributes that one of those steps needs, given its number in the output. */
    public Map<String, Attribute> attributes(ReadEngine in, StepCopy step, long outputStep) {
        SortedMap<String, Attribute> stored = in.attributes(step.step());
        List<Iteration> iterations = Objects.requireNonNull(steps.get(step));
        Map<String, Attribute> copy = new TreeMap<>();
        Set<String> booleans = new HashSet<>();
        for (Attribute attribute : ofRoot(stored)) {
            String name = attribute.name().startsWith("/") ? attribute.name() : "/" + attribute.name();
            copy.put(name, attribute.withName(name));
            if (stored.containsKey(BOOLEAN_MARK + name)) {
                booleans.add(name);
            }
        }
        Set<String> arrays = new HashSet<>();
        for (Iteration iteration : iterations) {
            // The number is spelt out, because the marks of booleans have the name in the middle of theirs.
            String from = "/" + iteration.group().replace("%T", Long.toString(iteration.number()));
            String to = step.nameOf(iteration.group()).orElseThrow().replace("%T", Long.toString(iteration.number()));
            chosen.attributes(in, iteration).forEach((path, attribute) -> {
                copy.put(to + path, attribute.withName(to + path));
                if (stored.containsKey(BOOLEAN_MARK + from + path)) {
                    booleans.add(to + path);
                }
            });
            chosen.variables(in, iteration).forEach((path, variable) -> {
                if (chosen.isChosen(variable)) {
                    arrays.add(to + path);
                }
            });
        }
        describeEncoding(copy);
        if (target.hdf5) {
            if (!target.series) {
                addEmptyGroups(copy, arrays, iterations);
            }
            dropPathsToNothing(copy, arrays);
            copy.replaceAll((name, attribute) -> withCharsAsNumbers(attribute));
        } else {
            if (encoding.equals(VARIABLE_BASED)) {
                noteInherited(copy.keySet(), arrays);
            }
            addForAdios2(copy, stored, arrays, iterations, outputStep);
        }
        translateBooleans(copy, booleans);
        return copy;
    }

    /** Returns the attributes outside the iterations, without those by which openPMD-api keeps its books in BP. */
    private List<Attribute> ofRoot(SortedMap<String, Attribute> stored) {
        List<Attribute> found = new ArrayList<>();
        String from = "";
        // The iterations' groups are skipped whole, since a long run collects very many attributes in them.
        for (String skipped : List.of("/data/", BOOLEAN_MARK + "/", GROUP_TABLE + "/", INTERNAL, "data/")) {
            found.addAll(stored.subMap(from, skipped).values());
            from = skipped + Character.MAX_VALUE;
        }
        found.addAll(stored.tailMap(from).values());
        found.removeIf(attribute -> chosen.isExcluded(attribute.name()));
        return found;
    }

    private void describeEncoding(Map<String, Attribute> copy) {
        if (!encoding.isEmpty()) {
            String format = encoding.equals(FILE_BASED)
                    ? target.name.replaceFirst("\\.[^.%]*$", "")
                    : encoding.equals(VARIABLE_BASED) ? "/data" : "/data/%T/";
            put(copy, Attribute.of("/iterationEncoding", DataType.STRING, encoding));
            put(copy, Attribute.of("/iterationFormat", DataType.STRING, format));
        }
    }

    /** All iterations of one file share its announcements, so each needs those groups. Only an attribute makes an empty one. */
    private void addEmptyGroups(Map<String, Attribute> copy, Set<String> arrays, List<Iteration> iterations) {
        NavigableSet<String> names = new TreeSet<>(arrays);
        names.addAll(copy.keySet());
        for (String group : announced) {
            if (group.endsWith("/") && chosen.hasChosenBelow(group)) {
                for (Iteration iteration : iterations) {
                    String path = "/data/" + iteration.number() + "/" + group;
                    if (names.subSet(path, path + Character.MAX_VALUE).isEmpty()) {
                        put(
                                copy,
                                Attribute.of(
                                        path + "comment", DataType.STRING, "an iteration may leave this group empty"));
                    }
                }
            }
        }
    }

    private static Attribute withCharsAsNumbers(Attribute attribute) {
        if (attribute.type() != DataType.CHAR) {
            return attribute;
        }
        return attribute.isArray()
                ? Attribute.ofArray(attribute.name(), DataType.INT8, attribute.array(DataType.CHAR))
                : Attribute.of(attribute.name(), DataType.INT8, attribute.value(DataType.CHAR));
    }

    /** openPMD-api ignores what is left of a record that has gone, and of a constant that has become an array. */
    private void noteInherited(Set<String> attributes, Set<String> arrays) {
        Set<String> owners = new HashSet<>(arrays);
        attributes.forEach(name -> owners.add(Iteration.parentOf(name)));
        for (String name : earlier) {
            if (!attributes.contains(name)
                    && owners.contains(Iteration.parentOf(name))
                    && !name.matches("(?s).*(/value|/shape|\\.enum_(names|values))")) {
                inherited.add(name);
            }
        }
        attributes.stream().filter(name -> name.startsWith("/data/")).forEach(earlier::add);
    }

    /** In HDF5, openPMD-api fails on an iteration that lacks a group which one of these attributes announces. */
    private static void dropPathsToNothing(Map<String, Attribute> copy, Set<String> arrays) {
        for (String announcement : ANNOUNCEMENTS) {
            String group = Iteration.text(copy, announcement);
            if (Stream.concat(copy.keySet().stream(), arrays.stream())
                    .noneMatch(name -> Iteration.pathInAny(name).orElse("").startsWith(group))) {
                copy.remove(announcement);
            }
        }
    }

    /** Adds what openPMD-api needs in BP, which has no groups and cannot remove an attribute, to tell what a step has. */
    private void addForAdios2(
            Map<String, Attribute> copy,
            SortedMap<String, Attribute> stored,
            Set<String> arrays,
            List<Iteration> iterations,
            long outputStep) {
        boolean stepwise = encoding.equals(VARIABLE_BASED) || (encoding.isEmpty() && steps.size() > 1);
        if (stepwise || (encoding.isEmpty() && stored.containsKey(GROUP_TABLE + "/"))) {
            Set<String> groups = new HashSet<>(arrays);
            groups.addAll(copy.keySet());
            for (String name : List.copyOf(groups)) {
                for (String group = Iteration.parentOf(name); !group.isEmpty(); group = Iteration.parentOf(group)) {
                    if (!arrays.contains(group)) {
                        put(copy, Attribute.of(GROUP_TABLE + group, DataType.UINT64, outputStep));
                    }
                }
            }
            put(copy, Attribute.of(GROUP_TABLE + "/", DataType.UINT64, outputStep));
        }
        if (encoding.isEmpty() || encoding.equals(Iteration.text(stored, "/iterationEncoding"))) {
            copy.putAll(stored.subMap(INTERNAL, INTERNAL + Character.MAX_VALUE));
        }
        if (stepwise) {
            for (String flag : List.of(INTERNAL + "useSteps", INTERNAL + "useModifiableAttributes")) {
                copy.putIfAbsent(flag, Attribute.of(flag, DataType.UINT8, (byte) 1));
            }
        }
        long[] numbers = iterations.stream().mapToLong(Iteration::number).toArray();
        Attribute snapshot = stored.get(Iteration.SNAPSHOT);
        if (snapshot != null && !snapshot.isArray() && numbers.length == 1) {
            put(copy, Attribute.of(Iteration.SNAPSHOT, DataType.UINT64, numbers[0]));
        } else if (snapshot != null || stepwise) {
            put(copy, Attribute.ofArray(Iteration.SNAPSHOT, DataType.UINT64, numbers));
        }
    }

    /** A boolean is an enumeration in HDF5, and in BP a byte that a second attribute marks. */
    private void translateBooleans(Map<String, Attribute> copy, Set<String> marked) {
        if (target.hdf5) {
            for (String name : marked) {
                byte value = (byte) Objects.requireNonNull(copy.get(name)).asDouble();
                put(copy, Attribute.of(name, DataType.INT8, value));
                put(copy, Attribute.ofArray(name + ENUM_NAMES, DataType.STRING, new String[] {"TRUE", "FALSE"}));
                put(copy, Attribute.ofArray(name + ENUM_VALUES, DataType.INT64, new long[] {1, 0}));
            }
            return;
        }
        for (Attribute attribute : List.copyOf(copy.values())) {
            String name = attribute.name();
            Attribute names = copy.get(name + ENUM_NAMES);
            if (names != null
                    && attribute.length() == 1
                    && Set.copyOf(names.values()).equals(Set.of("TRUE", "FALSE"))) {
                copy.remove(name + ENUM_NAMES);
                copy.remove(name + ENUM_VALUES);
                put(copy, Attribute.of(name, DataType.UINT8, (byte) attribute.asDouble()));
                marked.add(name);
            }
        }
        marked.forEach(name -> put(copy, Attribute.of(BOOLEAN_MARK + name, DataType.UINT8, (byte) 1)));
    }

    private static void put(Map<String, Attribute> attributes, Attribute attribute) {
        attributes.put(attribute.name(), attribute);
    }
}
