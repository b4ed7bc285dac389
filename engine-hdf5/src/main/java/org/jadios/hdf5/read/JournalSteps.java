package org.jadios.hdf5.read;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jadios.Attribute;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredType;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.hdf5.layout.Hdf5Layout;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.JournalEntry;
import org.jadios.hdf5.layout.JournalEntry.Described;
import org.jadios.hdf5.layout.NetcdfNames;
import org.jspecify.annotations.Nullable;

/**
 * Reads the steps of a file that jadios wrote in the Plain or NetCDF layout, from its journal and its datasets. Datasets that
 * another program has added belong to the first step. Attributes that it has added, changed or removed are read as they are now.
 */
public final class JournalSteps implements FileSteps {
    private final RootGroup root;
    private final Hdf5Layout layout;
    private final JournalDecoder decoder;
    private final long stepCount;
    private final GroupTree tree;

    /** All datasets, by their paths below the root. */
    private final Map<String, VariableDataset> datasets = new HashMap<>();

    /** The steps that brought a new variable or changed an attribute, and perhaps some more. */
    private final NavigableMap<Long, JournalEntry> news = new TreeMap<>();

    /** The datasets that no step has, by the names of their variables. */
    private final Map<String, VariableSpec<?>> foreign = new HashMap<>();

    /** The attributes on the objects, by the paths that their names stand for. */
    private final Map<String, Attribute> onObjects = new HashMap<>();

    /** The last value that a step gave each attribute. */
    private final Map<String, Attribute> latest;

    /**
     * Reads the whole tree of objects. The file must have a journal.
     *
     * @param salvage whether a damaged dataset is shown as unreadable, and fails nothing else
     */
    JournalSteps(RootGroup root, Hdf5Data data, boolean verify, boolean salvage) {
        this.root = root;
        decoder = new JournalDecoder(root, data, verify);
        layout = decoder.layout();
        stepCount = decoder.stepCount();
        tree = new GroupTree(root, root.group(), "", !salvage);
        tree.members.values().forEach(member -> datasets.put(Hdf5Names.path(member.path()), member));
        for (long step = decoder.hasRowPerStep() ? stepCount - 1 : -1; step >= 0; ) {
            JournalEntry entry = decoder.entry(step);
            news.put(step, entry);
            step = entry.previous();
        }
        foreign.putAll(tree.specs);
        variables(stepCount).keySet().forEach(name -> foreign.remove("/" + Hdf5Names.path(name)));
        onObjects.putAll(root.attributes().byName());
        tree.attributes.forEach((name, attribute) -> onObjects.put(Hdf5Names.path(name), attribute));
        if (layout == Hdf5Layout.NETCDF) {
            tree.members.values().stream()
                    .filter(member ->
                            NetcdfNames.isBareDimension(member.attributes().byName()))
                    .forEach(member -> foreign.remove(member.spec().name()));
            onObjects.keySet().removeIf(path -> NetcdfNames.RESERVED.contains(leaf(path)));
        }
        latest = journaledAttributes(stepCount - 1);
    }

    private static String leaf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Returns the path of a dataset that another program has changed so that the journal no longer fits it, or null. */
    @Nullable
    String findReshaped() {
        VariableDataset time = datasets.get(NetcdfNames.TIME);
        if (!decoder.hasRowPerStep()) {
            return JournalEntry.GROUP;
        } else if (layout == Hdf5Layout.NETCDF
                && (time == null
                        ? !tree.specs.containsKey("/" + NetcdfNames.TIME)
                        : !Arrays.equals(time.dataset().extents(), new long[] {stepCount}))) {
            return NetcdfNames.TIME;
        }
        for (Described variable : variables(stepCount).values()) {
            VariableDataset member = datasets.get(Hdf5Names.path(variable.name()));
            if (member != null && !decoder.fits(variable, member.dataset())) {
                return member.path();
            }
        }
        return null;
    }

    @Override
    public RootGroup root() {
        return root;
    }

    @Override
    public Hdf5Layout layout() {
        return layout;
    }

    @Override
    public long stepCount() {
        return stepCount;
    }

    /** Returns the variables of the first steps, each as one of those steps describes it. */
    public Map<String, Described> variables(long steps) {
        Map<String, Described> variables = new HashMap<>();
        news.headMap(steps)
                .values()
                .forEach(entry -> entry.variables().forEach(variable -> variables.put(variable.name(), variable)));
        return variables;
    }

    /** Returns a step among the first such that no later one among them brought a new variable or changed an attribute. */
    public long lastNews(long steps) {
        Set<String> seen = new HashSet<>();
        long last = -1;
        for (Map.Entry<Long, JournalEntry> step : news.headMap(steps).entrySet()) {
            boolean added = seen.addAll(
                    step.getValue().variables().stream().map(Described::name).toList());
            last = added || !step.getValue().attributes().isEmpty() ? step.getKey() : last;
        }
        return last;
    }

    @Override
    public StoredStep step(long number) {
        JournalEntry entry = news.containsKey(number) ? news.get(number) : decoder.entry(number);
        Map<String, Described> described = new HashMap<>();
        Map<String, VariableSpec<?>> specs = new HashMap<>(number == 0 ? foreign : Map.of());
        for (Described variable : entry.variables()) {
            VariableDataset member = datasets.get(Hdf5Names.path(variable.name()));
            VariableSpec<?> broken = tree.specs.get("/" + Hdf5Names.path(variable.name()));
            String unreadable = member != null
                    ? member.dataset().unreadable()
                    : broken != null ? broken.unreadable() : "its dataset is missing from the file";
            StoredType stored = member != null
                    ? member.dataset().element().stored()
                    : StoredType.string(StoredType.Form.ZERO_PADDED_TEXT, 1);
            specs.put(variable.name(), variable.spec(stored, unreadable));
            described.put(variable.name(), variable);
        }
        return new StoredStep() {
            @Override
            public Collection<VariableSpec<?>> variables() {
                return specs.values();
            }

            @Override
            public @Nullable VariableSpec<?> spec(String name) {
                return specs.get(name);
            }

            @Override
            public StoredVariable variable(String name) {
                VariableSpec<?> spec = Objects.requireNonNull(specs.get(name));
                Described variable = described.get(name);
                VariableDataset member = variable == null ? tree.members.get(name) : datasets.get(Hdf5Names.path(name));
                if (member == null || (variable != null && spec.unreadable() != null)) {
                    return Hdf5VariableDecoder.unreadable(spec);
                }
                return variable == null
                        ? decoder.decodeForeign(member)
                        : decoder.decode(variable, member, number, entry.nonce());
            }

            @Override
            public long weight() {
                return 512L * (specs.size() + 1);
            }

            @Override
            public boolean checked() {
                return true;
            }
        };
    }

    private Map<String, Attribute> journaledAttributes(long step) {
        Map<String, Attribute> attributes = new HashMap<>();
        news.headMap(step, true)
                .values()
                .forEach(entry -> entry.attributes().forEach(attribute -> attributes.put(attribute.name(), attribute)));
        return attributes;
    }

    /** Returns the attributes that the steps up to one have defined. Where one has its last value, the object's copy counts. */
    public Map<String, Attribute> definedAttributes(long step) {
        Map<String, Attribute> attributes = new HashMap<>();
        journaledAttributes(step).forEach((name, attribute) -> {
            Attribute shown = shown(attribute);
            if (shown != null) {
                attributes.put(name, shown);
            }
        });
        return attributes;
    }

    /** Returns what an attribute of the journal reads as, or null if another program has removed it. */
    private @Nullable Attribute shown(Attribute journaled) {
        String name = journaled.name();
        if (!journaled.equals(latest.get(name)) || isOnlyInJournal(name)) {
            return journaled;
        }
        Attribute now = onObjects.get(Hdf5Names.path(name));
        return now == null ? null : now.withName(name);
    }

    private boolean isOnlyInJournal(String name) {
        return layout == Hdf5Layout.NETCDF
                ? name.endsWith("/" + NetcdfNames.DIMENSIONS)
                : leaf(name).equals(NetcdfNames.DIMENSION_LIST) || leaf(name).equals(NetcdfNames.REFERENCE_LIST);
    }

    @Override
    public Map<String, Attribute> attributes(long step) {
        Map<String, Attribute> added = new HashMap<>(onObjects);
        latest.keySet().forEach(name -> added.remove(Hdf5Names.path(name)));
        Map<String, Attribute> attributes = definedAttributes(step);
        Set<String> names = added.isEmpty() ? Set.of() : variables(stepCount).keySet();
        added.forEach((path, attribute) -> {
            // An attribute of one of our variables takes that variable's form of name, with or without a leading slash.
            String owner = path.substring(0, Math.max(0, path.lastIndexOf('/')));
            String name = names.contains(owner) ? path : attribute.name();
            attributes.put(name, attribute.withName(name));
        });
        return attributes;
    }

    @Override
    public @Nullable Map<String, Attribute> attributesAfter(long earlier, long step) {
        Map<String, Attribute> changes = new HashMap<>();
        for (JournalEntry entry : news.subMap(earlier, false, step, true).values()) {
            entry.attributes().forEach(attribute -> changes.put(attribute.name(), attribute));
        }
        for (Map.Entry<String, Attribute> change : changes.entrySet()) {
            Attribute shown = shown(change.getValue());
            if (shown == null) {
                return null;
            }
            change.setValue(shown);
        }
        return changes;
    }

    @Override
    public long fingerprint(long step) {
        return decoder.entry(step).nonce();
    }

    @Override
    public boolean isByJadios() {
        return true;
    }

    @Override
    public List<String> notices() {
        return Stream.concat(root.notices().stream(), tree.notices.stream()).toList();
    }

    @Override
    public List<String> isolatedDamage() {
        return Stream.concat(root.attributes().damage().stream(), tree.damage.stream())
                .toList();
    }
}
