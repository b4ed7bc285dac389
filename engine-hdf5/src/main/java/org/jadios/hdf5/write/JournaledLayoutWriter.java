package org.jadios.hdf5.write;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.hdf5.encode.DatasetMessages;
import org.jadios.hdf5.encode.Datatypes;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.BlockInfo;
import org.jadios.hdf5.layout.Hdf5Layout;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.JournalEntry;
import org.jadios.hdf5.layout.JournalEntry.Described;
import org.jadios.hdf5.layout.NodeWidths;
import org.jadios.hdf5.layout.StepMark;
import org.jadios.hdf5.read.JournalSteps;
import org.jspecify.annotations.Nullable;

/**
 * What the writers of the Plain and NetCDF layouts share. Both put datasets at their own paths and attributes on their
 * objects, and record all else about a step in a {@link JournalEntry}.
 */
abstract class JournaledLayoutWriter implements LayoutWriter {
    private static final String JOURNAL = JournalEntry.GROUP + "/" + JournalEntry.DATASET;
    private static final long[] ANY_LENGTH = {DatasetMessages.UNLIMITED};

    final ObjectTree tree;

    /** The variables of the steps that were kept at the open, each as one of those steps describes it. */
    final Map<String, Described> keptVariables = new HashMap<>();

    /** The datasets of the variables that only the dropped steps had. */
    final List<ObjectNode> droppedDatasets = new ArrayList<>();

    /** The attributes in force, by the paths that their names stand for. */
    final Map<String, Attribute> attributes = new HashMap<>();

    private final Map<String, Declaration> keptDeclarations = new HashMap<>();
    private final Namespace namespace = new Namespace();
    private final GrowingDataset journal;
    private List<Attribute> stepAttributes = List.of();
    private long lastNews = -1;

    /** Starts a new file, or continues a stored one after some of its steps. Only reads. */
    JournaledLayoutWriter(Hdf5Layout layout, NodeWidths widths, @Nullable JournalSteps stored, long keptSteps) {
        tree = new ObjectTree(
                widths,
                layout == Hdf5Layout.NETCDF,
                stored == null ? null : stored.root().group());
        if (stored == null) {
            ObjectNode node = tree.createDataset(JOURNAL);
            long[] chunk = {JournalEntry.CHUNK_BYTES};
            journal = new GrowingDataset(
                    node, Datatypes.of(DataType.UINT8, 1), new ChunkGrid(chunk, chunk), ANY_LENGTH, new byte[0], null);
            tree.setAttribute(Attribute.of(JOURNAL + "/" + JournalEntry.LAYOUT, DataType.STRING, layout.toString()));
            return;
        }
        ObjectNode node = Objects.requireNonNull(tree.find(JOURNAL));
        journal = new GrowingDataset(node, tree.storedAs(node), ANY_LENGTH, keptSteps);
        lastNews = stored.lastNews(keptSteps);
        keptVariables.putAll(stored.variables(keptSteps));
        keptVariables.forEach((name, variable) -> keptDeclarations.put(name, variable.declaration()));
        keptVariables.keySet().forEach(namespace::add);
        stored.definedAttributes(keptSteps - 1)
                .forEach((name, attribute) -> attributes.put(Hdf5Names.path(name), attribute));

        stored.definedAttributes(stored.stepCount() - 1).forEach((name, latest) -> {
            Attribute kept = attributes.get(Hdf5Names.path(name));
            if (kept == null) {
                tree.removeAttribute(name);
            } else if (!kept.equals(latest)) {
                tree.setAttribute(kept);
            }
        });
        for (String name : stored.variables(stored.stepCount()).keySet()) {
            ObjectNode dataset = tree.find(Hdf5Names.path(name));
            if (dataset != null && !keptVariables.containsKey(name)) {
                droppedDatasets.add(dataset);
            }
        }
    }

    /** Removes a dataset. The attributes in force that were on it stay, on a group in its place. */
    final void removeDataset(ObjectNode dataset) {
        String prefix = dataset.path() + "/";
        tree.remove(dataset);
        attributes.forEach((path, attribute) -> {
            if (path.startsWith(prefix) && isStoredOnObject(path)) {
                tree.setAttribute(attribute);
            }
        });
    }

    /** Returns whether the attribute of this path is stored on its object, as well as in the journal. */
    boolean isStoredOnObject(String path) {
        return true;
    }

    @Override
    public final Map<String, Declaration> keptDeclarations() {
        return keptDeclarations;
    }

    @Override
    public final Map<String, Attribute> keptAttributes() {
        return attributes.values().stream().collect(Collectors.toMap(Attribute::name, attribute -> attribute));
    }

    @Override
    public void admit(List<Declaration> variables, List<Attribute> changed) {
        namespace.check(variables);
        variables.forEach(variable -> checkUnreserved(variable.name()));
        Map<String, Attribute> added = new HashMap<>();
        for (Attribute attribute : changed) {
            Namespace.checkLength(attribute.name());
            checkUnreserved(attribute.name());
            String path = Hdf5Names.path(attribute.name());
            Attribute other = attributes.containsKey(path) ? attributes.get(path) : added.put(path, attribute);
            if (other != null && !other.name().equals(attribute.name())) {
                throw new UnsupportedException(
                        "HDF5 cannot hold the attributes '%s' and '%s' together: they name the same attribute of the same object"
                                .formatted(other.name(), attribute.name()));
            }
            if (path.isEmpty() || path.endsWith("/" + Hdf5Names.EXACT_NAME)) {
                throw Namespace.refusal(attribute.name(), "the layout reserves it");
            }
        }
    }

    private static void checkUnreserved(String name) {
        if ((Hdf5Names.path(name) + "/").startsWith(JournalEntry.GROUP + "/")) {
            throw Namespace.refusal(name, "the layout reserves the group " + JournalEntry.GROUP);
        }
    }

    @Override
    public void beginStep(long step, List<GatheredVariable> variables, List<Attribute> changed) {
        stepAttributes = changed;
        for (Attribute attribute : changed) {
            String path = Hdf5Names.path(attribute.name());
            attributes.put(path, attribute);
            if (isStoredOnObject(path)) {
                tree.setAttribute(attribute);
            }
        }
    }

    /** Stores the dataset of an array, or its row for this step, and returns what the journal is to say of it. */
    abstract Described writeArray(MetadataBuffer out, long step, WrittenArray array);

    /** Does the same for a value. */
    abstract Described writeValue(MetadataBuffer out, long step, StoredVariable value);

    /** Makes a node the dataset of one array alone. */
    static void store(MetadataBuffer out, ObjectNode node, WrittenArray array) {
        node.describe(array.describe(
                out, Datatypes.forOtherPrograms(array.variable().spec().declaredType(), array.plan().size)));
    }

    static Described describe(WrittenArray array, boolean rowPerStep) {
        ChunkGrid chunks = array.plan().chunks;
        long[] checksums = chunks != null && array.checksums() != null ? array.chunkChecksumRows() : array.checksums();
        return describe(
                array.variable(),
                rowPerStep,
                array.plan().extents,
                chunks == null ? new long[0] : chunks.chunkShape(),
                checksums);
    }

    static Described describe(StoredVariable value, boolean rowPerStep) {
        return describe(value, rowPerStep, value.shape(), rowPerStep ? value.shape() : new long[0], new long[] {
            StepMark.digest(value)
        });
    }

    private static Described describe(
            StoredVariable variable,
            boolean rowPerStep,
            long[] extents,
            long[] chunkShape,
            long @Nullable [] checksums) {
        VariableSpec<?> spec = variable.spec();
        return new Described(
                spec.name(),
                spec.declaredType(),
                rowPerStep,
                BlockInfo.of(Declaration.of(variable)),
                extents,
                BlockInfo.columns(spec, variable.blocks().ndim()),
                BlockInfo.withFlags(variable, BlockInfo.rows(variable)),
                chunkShape,
                checksums);
    }

    @Override
    public final long writeStep(MetadataBuffer out, long step, List<WrittenArray> arrays, List<StoredVariable> values) {
        List<Described> variables = new ArrayList<>();
        arrays.forEach(array -> variables.add(writeArray(out, step, array)));
        values.forEach(value -> variables.add(writeValue(out, step, value)));
        byte[] entry =
                new JournalEntry(ThreadLocalRandom.current().nextLong(), lastNews, stepAttributes, variables).encode();
        journal.widen(ReservableSpace.align(entry.length, JournalEntry.CHUNK_BYTES));
        journal.addRow(out, step, entry);
        boolean news = !stepAttributes.isEmpty();
        for (Described variable : variables) {
            news |= namespace.add(variable.name());
        }
        lastNews = news ? step : lastNews;
        return -1;
    }

    @Override
    public long writeRoot(MetadataBuffer out, long stepCount) {
        journal.update(out, stepCount);
        return tree.write(out);
    }
}
