package org.jadios.core.engine;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes the metadata that the ranks of one job send each other. These messages are never stored, so they
 * have no version and their content is not checked.
 */
public final class RankMessage {
    private RankMessage() {}

    /** Builds a message. */
    public static final class Out {
        private final ByteBuilder bytes = new ByteBuilder();

        public byte[] toArray() {
            return bytes.toArray();
        }

        public Out putInt(int value) {
            bytes.putInt(value);
            return this;
        }

        public Out putLong(long value) {
            bytes.putLong(value);
            return this;
        }

        public Out putBoolean(boolean value) {
            bytes.putByte(value ? 1 : 0);
            return this;
        }

        public Out putBytes(byte[] values) {
            bytes.putInt(values.length).put(values);
            return this;
        }

        public Out putLongs(long[] values) {
            bytes.putInt(values.length).putLongs(values, values.length);
            return this;
        }

        public Out putString(String value) {
            return putBytes(value.getBytes(StandardCharsets.UTF_8));
        }

        public Out putStrings(List<String> values) {
            putInt(values.size());
            for (String value : values) {
                putString(value);
            }
            return this;
        }

        public <T> Out putList(Collection<T> items, Consumer<T> putItem) {
            putInt(items.size());
            items.forEach(putItem);
            return this;
        }

        public Out putDeclaration(Declaration declaration) {
            putString(declaration.name()).putType(declaration.type());
            putInt(KINDS.indexOf(declaration.kind())).putInt(declaration.ndim());
            return putInt(declaration.joinedDimension()).putBoolean(declaration.compressed());
        }

        public Out putAttribute(Attribute attribute) {
            putString(attribute.name()).putType(attribute.type()).putBoolean(attribute.isArray());
            return attribute.type() == DataType.STRING
                    ? putList(List.of(attribute.array(DataType.STRING_BYTES)), this::putBytes)
                    : putBytes(ElementArray.encode(attribute.type(), attribute.array(attribute.type())));
        }

        public Out putSpec(VariableSpec<?> spec) {
            putString(spec.name()).putType(spec.type()).putInt(KINDS.indexOf(spec.kind()));
            StoredType stored = spec.storedType();
            putBoolean(stored != null);
            if (stored != null) {
                stored.writeTo(this);
            }
            return putInt(spec.elementSize()).putString(spec.unreadableReason().orElse(""));
        }

        public Out putVariable(StoredVariable variable) {
            putSpec(variable.spec()).putLongs(variable.shape()).putInt(variable.joinedDimension());
            BlockTable blocks = variable.blocks();
            putInt(blocks.ndim()).putBytes(ElementArray.encode(DataType.INT32, blocks.writers()));
            putLongs(blocks.starts()).putLongs(blocks.counts());
            byte[] minMax = blocks.minMax();
            putBytes(minMax == null ? new byte[0] : minMax);
            byte[] flags = blocks.flags();
            putBytes(flags == null ? new byte[0] : flags);
            if (variable.content() instanceof StoredVariable.Chunks chunks) {
                ChunkGrid grid = chunks.grid();
                putBoolean(true).putBoolean(grid != null);
                if (grid != null) {
                    putLongs(grid.extents()).putLongs(grid.chunkShape());
                }
                putBoolean(chunks.compressed()).putBoolean(chunks.checked());
                putBoolean(ChunkLocations.NONE.equals(chunks.locations()));
                chunks.locations().writeTo(this);
                return this;
            }
            return putBoolean(false).putList(((StoredVariable.Values) variable.content()).elements(), this::putBytes);
        }

        Out putType(DataType<?, ?> type) {
            return putInt(DataType.all().indexOf(type));
        }
    }

    /** Reads a message, in the order in which it was built. */
    public static final class In {
        private final ByteBuffer bytes;

        public In(byte[] message) {
            bytes = ElementArray.littleEndian(message);
        }

        public int getInt() {
            return bytes.getInt();
        }

        public long getLong() {
            return bytes.getLong();
        }

        public boolean getBoolean() {
            return bytes.get() != 0;
        }

        public byte[] getBytes() {
            byte[] values = new byte[getInt()];
            bytes.get(values);
            return values;
        }

        public long[] getLongs() {
            long[] values = new long[getInt()];
            bytes.asLongBuffer().get(values);
            bytes.position(bytes.position() + values.length * Long.BYTES);
            return values;
        }

        public String getString() {
            return new String(getBytes(), StandardCharsets.UTF_8);
        }

        public List<String> getStrings() {
            String[] values = new String[getInt()];
            for (int i = 0; i < values.length; i++) {
                values[i] = getString();
            }
            return List.of(values);
        }

        public <T> List<T> getList(Supplier<T> getItem) {
            List<T> items = new ArrayList<>();
            for (int left = getInt(); left > 0; left--) {
                items.add(getItem.get());
            }
            return items;
        }

        public Declaration getDeclaration() {
            return new Declaration(getString(), getType(), KINDS.get(getInt()), getInt(), getInt(), getBoolean());
        }

        public Attribute getAttribute() {
            String name = getString();
            DataType<?, ?> type = getType();
            boolean array = getBoolean();
            return type == DataType.STRING
                    ? Attributes.ofStrings(name, array, getList(this::getBytes))
                    : Attributes.ofBytes(name, type, array, ElementArray.littleEndian(getBytes()));
        }

        public VariableSpec<?> getSpec() {
            String name = getString();
            DataType<?, ?> type = getType();
            Kind kind = KINDS.get(getInt());
            StoredType stored = getBoolean() ? StoredType.readFrom(this) : null;
            int elementSize = getInt();
            String unreadable = getString();
            return new VariableSpec<>(name, type, kind, elementSize, unreadable.isEmpty() ? null : unreadable, stored);
        }

        /** Takes a variable that has no locations: a value, or an array that is not stored yet. */
        public StoredVariable getVariable() {
            return getVariable(null);
        }

        /** Takes a variable, whose locations are decoded by the engine that will read it. */
        public StoredVariable getVariable(@Nullable DataSource engine) {
            return new StoredVariable(getSpec(), getLongs(), getInt(), getBlocks(), getContent(engine));
        }

        private BlockTable getBlocks() {
            int ndim = getInt();
            int[] writers = ElementArray.decode(DataType.INT32, ElementArray.littleEndian(getBytes()));
            long[] starts = getLongs();
            long[] counts = getLongs();
            byte[] minMax = getBytes();
            byte[] flags = getBytes();
            return new BlockTable(
                    ndim,
                    writers,
                    starts,
                    counts,
                    minMax.length == 0 ? null : minMax,
                    flags.length == 0 ? null : flags);
        }

        private StoredVariable.Content getContent(@Nullable DataSource engine) {
            if (!getBoolean()) {
                return new StoredVariable.Values(getList(this::getBytes));
            }
            return new StoredVariable.Chunks(
                    getBoolean() ? new ChunkGrid(getLongs(), getLongs()) : null,
                    getBoolean(),
                    getBoolean(),
                    getBoolean()
                            ? ChunkLocations.NONE
                            : Objects.requireNonNull(engine).readLocations(this));
        }

        DataType<?, ?> getType() {
            return DataType.all().get(getInt());
        }
    }

    private static final List<Kind> KINDS = List.of(Kind.values());
}
