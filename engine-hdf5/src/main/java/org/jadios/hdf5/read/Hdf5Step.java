package org.jadios.hdf5.read;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.StepMark;
import org.jadios.hdf5.parse.GroupLink;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jspecify.annotations.Nullable;

/** One step's group, or a plain file. */
final class Hdf5Step implements StoredStep {
    private final RootGroup root;
    private final long number;
    private final Hdf5Object group;
    private final Hdf5Object.AttributeSet attributes;
    private final @Nullable StepMark mark;
    private final Hdf5VariableDecoder decoder;
    private final Map<String, VariableDataset> direct = new HashMap<>();
    private @Nullable Map<String, GroupLink> links;
    private @Nullable GroupTree tree;
    private boolean checked;

    Hdf5Step(RootGroup root, long number, Hdf5Data data, boolean verify) {
        this.root = root;
        this.number = number;
        group = root.file().object(root.address(number));
        attributes = group.attributes();
        Attribute stored = root.isStepped() ? attributes.byName().remove(StepMark.NAME) : null;
        mark = stored == null ? null : StepMark.of(stored, number);
        long nonceAt = mark == null ? -1 : attributes.offsets().getOrDefault(StepMark.NAME, 0L) + StepMark.NONCE_OFFSET;
        decoder = new Hdf5VariableDecoder(
                root.file(), data, verify, new StoredArray.Checks(null, nonceAt, mark == null ? 0 : mark.nonce()));
    }

    long number() {
        return number;
    }

    @Nullable
    StepMark mark() {
        return mark;
    }

    /** Returns the attributes that this step set. A plain file's are the root's, and not repeated here. */
    Map<String, Attribute> changedAttributes() {
        return root.isStepped() ? attributes.byName() : Map.of();
    }

    /** Returns the next earlier step that may have a variable or attribute which this one lacks, or -1. */
    long previous() {
        return mark == null ? number - 1 : mark.previous();
    }

    /** Compares the step's description with the digest in its mark, if it has one. */
    void verify() {
        if (mark != null && !checked) {
            long sum = 0;
            for (VariableDataset member : tree().members.values()) {
                StoredVariable variable = decoder.decode(member);
                // An array without a block table, or without readable elements, is not as it was written.
                sum += member.spec().unreadable() != null
                                || (member.info() == null
                                        && !member.spec().kind().isValue())
                        ? 1
                        : StepMark.digest(variable);
            }
            if (sum != mark.variables()) {
                throw new DamagedException(("the variables, values or block tables of %s in %s differ from their"
                                + " checksum: the file was damaged, or edited by another program")
                        .formatted(Hdf5Names.step(number), root.file().path()));
            }
            checked = true;
        }
    }

    GroupTree tree() {
        if (tree == null) {
            tree = new GroupTree(root, group, root.isStepped() ? "/" + Hdf5Names.step(number) : "", mark != null);
        }
        return tree;
    }

    @Override
    public Collection<VariableSpec<?>> variables() {
        return tree().specs.values();
    }

    @Override
    public @Nullable VariableSpec<?> spec(String name) {
        VariableDataset member = member(name);
        return member != null ? member.spec() : tree == null ? null : tree.specs.get(name);
    }

    @Override
    public StoredVariable variable(String name) {
        VariableDataset member = member(name);
        return member != null
                ? decoder.decode(member)
                : Hdf5VariableDecoder.unreadable(Objects.requireNonNull(spec(name)));
    }

    /** A name without a slash is looked up directly, so one variable over many steps costs no walk of the others. */
    private @Nullable VariableDataset member(String name) {
        if (tree != null || mark == null || name.contains("/")) {
            return tree().members.get(name);
        }
        if (links == null) {
            links = group.links();
        }
        GroupLink link = links.get(name);
        if (link == null || Hdf5Names.isHidden(name) || direct.containsKey(name)) {
            return direct.get(name);
        }
        if (link.address() == -1) {
            return tree().members.get(name);
        }
        Hdf5Object object = root.file().object(link.address());
        if (object.isDataset()) {
            VariableDataset member =
                    VariableDataset.read(root.file(), object, "/" + Hdf5Names.step(number) + "/" + name, name, links);
            direct.put(member.spec().name(), member);
        }
        return direct.get(name);
    }

    @Override
    public boolean checked() {
        return checked;
    }
}
