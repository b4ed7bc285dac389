package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.encode.AttributeMessages;
import org.jadios.hdf5.encode.DatasetMessages;
import org.jadios.hdf5.encode.Datatypes;
import org.jadios.hdf5.encode.ElementBytes;
import org.jadios.hdf5.encode.GroupEncoder;
import org.jadios.hdf5.encode.HeaderEncoder;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.BlockInfo;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.hdf5.layout.NodeWidths;
import org.jadios.hdf5.layout.StepMark;
import org.jadios.hdf5.read.AttributesInForce;
import org.jadios.hdf5.read.StepGroups;
import org.jspecify.annotations.Nullable;

/**
 * Writes the Steps layout, which is ADIOS2's: a group {@code Step<n>} for each step, with a dataset for each variable.
 * Beside those datasets lie their block tables and checksums, under names that ADIOS2 skips.
 */
final class StepsLayoutWriter implements LayoutWriter {
    /** ADIOS2 cannot open a file in which an attribute of the root or of a dataset has a longer name. */
    private static final int ADIOS2_NAME_BYTES = 99;

    /** A variable's attributes up to this size are repeated on its dataset in every step. */
    private static final int REPEATED_BYTES = 1024;

    private final NodeWidths widths;
    private final SteppedRoot root;
    private final Namespace namespace = new Namespace();
    private final Map<String, Declaration> keptDeclarations = new HashMap<>();
    private final Map<String, Attribute> attributes = new HashMap<>();

    /** The digests of the attributes in force that jadios wrote. */
    private final Map<String, Long> attributeDigests = new HashMap<>();

    /** For each variable, the encoded attributes of its dataset by their names there. */
    private final Map<String, Map<String, byte[]>> datasetAttributes = new HashMap<>();

    /** The encoded attributes of each kind of block table. */
    private final Map<BlockInfo, Map<String, byte[]>> tableAttributes = new HashMap<>();

    private final List<Attribute> stepAttributes = new ArrayList<>();
    private long attributeDigest;

    /** The last step that brought a new variable or changed an attribute, as far as that is known. */
    private long lastNews = -1;

    /** What that step did, if it only gave attributes new values. A step that changes those again takes its place. */
    private StepGroups.@Nullable Change lastChange;

    private boolean stepHasNewAttribute;

    /** Starts a new file. */
    StepsLayoutWriter(NodeWidths widths) {
        this.widths = widths;
        root = new SteppedRoot(widths);
    }

    /** Continues a file after some of its steps. Only reads. */
    StepsLayoutWriter(NodeWidths widths, StepGroups stored, long keptSteps) {
        this.widths = widths;
        keptDeclarations.putAll(stored.declarations(keptSteps));
        keptDeclarations.keySet().forEach(namespace::add);
        AttributesInForce kept = stored.definedAttributes(keptSteps - 1);
        kept.byName().forEach((name, attribute) -> {
            if (kept.isForeign(name)) {
                attributes.put(name, attribute);
            } else {
                set(attribute, !kept.hasChanged(name));
            }
        });
        lastNews = keptSteps == 0 ? -1 : stored.lastNews(keptSteps - 1);
        lastChange = lastNews < 0 ? null : stored.changeAt(lastNews);
        root = new SteppedRoot(widths, stored.root(), keptSteps);
    }

    @Override
    public Map<String, Declaration> keptDeclarations() {
        return keptDeclarations;
    }

    @Override
    public Map<String, Attribute> keptAttributes() {
        return Map.copyOf(attributes);
    }

    @Override
    public void admit(List<Declaration> variables, List<Attribute> changed) {
        namespace.check(variables);
        for (Attribute attribute : changed) {
            Namespace.checkAttribute(attribute);
        }
    }

    @Override
    public void beginStep(long step, List<GatheredVariable> variables, List<Attribute> changed) {
        stepAttributes.clear();
        stepHasNewAttribute = false;
        for (Attribute attribute : changed) {
            stepHasNewAttribute |= !attributes.containsKey(attribute.name());
            set(attribute, !attributes.containsKey(attribute.name()));
            // ADIOS2 looks for attributes on the root, which cannot say at which step one was set.
            if (step == 0 && isReadByAdios2(attribute) && !attribute.name().equals(Hdf5Names.STEP_COUNT)) {
                root.setAttribute(attribute);
            } else {
                stepAttributes.add(attribute);
            }
        }
    }

    private static boolean isReadByAdios2(Attribute attribute) {
        return attribute.length() > 0 && attribute.name().getBytes(StandardCharsets.UTF_8).length <= ADIOS2_NAME_BYTES;
    }

    /**
     * Puts an attribute in force. {@code T/unit} also goes on the dataset of {@code T}, but only while it has its first value:
     * ADIOS2 cannot open a file in which a dataset's attribute differs between steps.
     */
    private void set(Attribute attribute, boolean isFirstValue) {
        String name = attribute.name();
        attributes.put(name, attribute);
        long digest = StepMark.digest(attribute);
        attributeDigest += digest - Objects.requireNonNullElse(attributeDigests.put(name, digest), 0L);

        int slash = name.lastIndexOf('/');
        String leaf = name.substring(slash + 1);
        if (slash > 0 && !leaf.isEmpty() && !leaf.equals(Hdf5Names.EXACT_NAME)) {
            Map<String, byte[]> ofDataset = attributesOfDataset(name.substring(0, slash));
            byte[] message =
                    isFirstValue && isReadByAdios2(attribute) ? AttributeMessages.encode(leaf, attribute) : null;
            if (message != null && message.length <= REPEATED_BYTES) {
                ofDataset.put(leaf, message);
            } else {
                ofDataset.remove(leaf);
            }
        }
    }

    private Map<String, byte[]> attributesOfDataset(String variable) {
        Map<String, byte[]> encoded = datasetAttributes.get(variable);
        if (encoded == null) {
            encoded = new LinkedHashMap<>();
            if (variable.contains("/")) {
                encoded.put(
                        Hdf5Names.EXACT_NAME,
                        AttributeMessages.encode(
                                Hdf5Names.EXACT_NAME, Attribute.of(Hdf5Names.EXACT_NAME, DataType.STRING, variable)));
            }
            datasetAttributes.put(variable, encoded);
        }
        return encoded;
    }

    @Override
    public long writeStep(MetadataBuffer out, long step, List<WrittenArray> arrays, List<StoredVariable> values) {
        ObjectNode group = ObjectNode.group(newGroup());
        long[] digests = new long[arrays.size() + values.size()];
        int written = 0;
        boolean newVariable = false;
        for (WrittenArray array : arrays) {
            byte[] datatype = Datatypes.of(array.variable().spec().declaredType(), array.plan().size);
            digests[written++] = writeVariable(out, group, array.variable(), array.describe(out, datatype));
            writeChecksums(out, group, array);
            newVariable |= namespace.add(array.variable().spec().name());
        }
        for (StoredVariable value : values) {
            digests[written++] = writeVariable(
                    out, group, value, DatasetMessages.withElements(out, value.shape(), ElementBytes.of(value)));
            newVariable |= namespace.add(value.spec().name());
        }
        Set<String> names = new HashSet<>();
        for (Attribute attribute : stepAttributes) {
            names.add(attribute.name());
            group.setAttribute(attribute.name(), AttributeMessages.encode(attribute.name(), attribute));
        }
        boolean news = newVariable || !names.isEmpty();
        long previous =
                news && lastChange != null && names.containsAll(lastChange.names()) ? lastChange.previous() : lastNews;
        group.setAttribute(
                StepMark.NAME,
                AttributeMessages.encode(
                        StepMark.NAME,
                        StepMark.of(previous, digests, attributeDigest).toAttribute()));
        if (news) {
            lastNews = step;
            lastChange = newVariable || stepHasNewAttribute ? null : new StepGroups.Change(names, previous);
        }

        long address = group.write(out);
        root.addStep(step, address);
        // The first step also sets the root's attributes.
        return step == 0 ? -1 : address;
    }

    /** Writes a variable's dataset and its block table, and returns its digest. */
    private long writeVariable(
            MetadataBuffer out, ObjectNode group, StoredVariable variable, List<HeaderMessage> dataset) {
        String name = variable.spec().name();
        dataset.addAll(AttributeMessages.store(out, attributesOfDataset(name)));
        link(out, group, Hdf5Names.path(name), dataset);

        long[] rows = BlockInfo.rows(variable);
        BlockInfo info = BlockInfo.of(Declaration.of(variable));
        if (info.isNeeded()) {
            long[] extents = {
                variable.blocks().size(),
                BlockInfo.columns(variable.spec(), variable.blocks().ndim())
            };
            List<HeaderMessage> table =
                    DatasetMessages.withElements(out, extents, ElementBytes.of(BlockInfo.withFlags(variable, rows)));
            table.addAll(AttributeMessages.store(out, attributesOfTable(info)));
            link(out, group, Hdf5Names.sibling(name, Hdf5Names.TABLE_PREFIX), table);
        }
        return StepMark.digest(variable, rows);
    }

    private Map<String, byte[]> attributesOfTable(BlockInfo info) {
        Map<String, byte[]> encoded = tableAttributes.get(info);
        if (encoded == null) {
            encoded = new LinkedHashMap<>();
            for (Attribute attribute : info.toAttributes()) {
                encoded.put(attribute.name(), AttributeMessages.encode(attribute.name(), attribute));
            }
            tableAttributes.put(info, encoded);
        }
        return encoded;
    }

    private void writeChecksums(MetadataBuffer out, ObjectNode group, WrittenArray array) {
        long[] checksums = array.checksums();
        if (checksums == null || array.plan().elements == 0) {
            return;
        }
        List<HeaderMessage> dataset = array.plan().chunks == null
                ? DatasetMessages.withElements(
                        out,
                        new long[] {checksums.length},
                        new ElementBytes(DataType.UINT32, Integer.BYTES, lowHalves(checksums)))
                : DatasetMessages.withElements(
                        out, new long[] {checksums.length, 2}, ElementBytes.of(array.chunkChecksumRows()));
        link(out, group, Hdf5Names.sibling(array.variable().spec().name(), Hdf5Names.CHECKSUMS_PREFIX), dataset);
    }

    @SuppressWarnings("ByteBufferBackingArray") // The buffer wraps a whole array.
    private static byte[] lowHalves(long[] numbers) {
        ByteBuffer halves = ElementArray.littleEndian(new byte[Integer.BYTES * numbers.length]);
        for (long number : numbers) {
            halves.putInt((int) number);
        }
        return halves.array();
    }

    private void link(MetadataBuffer out, ObjectNode group, String path, List<HeaderMessage> dataset) {
        int slash = path.lastIndexOf('/');
        ObjectNode parent = slash < 0 ? group : group.parentOf(path, this::newGroup);
        parent.link(path.substring(slash + 1), HeaderEncoder.write(out, dataset));
    }

    private GroupEncoder newGroup() {
        return new GroupEncoder(widths, false);
    }

    @Override
    public long writeRoot(MetadataBuffer out, long stepCount) {
        return root.write(out, stepCount);
    }
}
