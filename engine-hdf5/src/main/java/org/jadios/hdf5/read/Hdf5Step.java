package org.jadios.hdf5.read;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jadios.Attribute;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.StepMark;
import org.jadios.hdf5.parse.GroupLink;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jspecify.annotations.Nullable;

/**
 * The variables of one step of an HDF5 file, found in the step's group. A plain file is one step, whose group is the
 * root.
 */
final class Hdf5Step implements StoredStep {
    private final RootGroup root;
    private final long number;
    private final Hdf5Object group;
    private final Hdf5Object.AttributeSet attributes;
    private final @Nullable StepMark mark;
    private final boolean verify;
    private final Hdf5VariableDecoder decoder;
    private final Map<String, VariableDataset> direct = new HashMap<>();
    private @Nullable Map<String, GroupLink> links;
    private @Nullable GroupTree tree;
    private boolean allVerified;

    Hdf5Step(RootGroup root, long number, Hdf5Data data, boolean verify) {
        this.root = root;
        this.number = number;
        this.verify = verify;
        group = root.file().object(root.address(number));
        attributes = group.attributes();
        Attribute stored = root.isStepped() ? attributes.byName().remove(StepMark.NAME) : null;
        mark = stored == null ? null : StepMark.of(stored, number);
        long nonceAt = mark == null ? -1 : attributes.offsets().getOrDefault(StepMark.NAME, 0L) + StepMark.NONCE_OFFSET;
        decoder = new Hdf5VariableDecoder(
                root.file(), data, verify, new StoredArray.Checks(null, -1, nonceAt, mark == null ? 0 : mark.nonce()));
    }

    long number() {
        return number;
    }

    @Nullable
    StepMark mark() {
        return mark;
    }

    /** Returns the attributes that this step set.  */
    Hdf5Object.AttributeSet changedAttributes() {
        return attributes;
    }

    /** Returns the next earlier step that may have a variable or attribute which this one lacks, or -1. */
    long previous() {
        return mark == null ? number - 1 : mark.previous();
    }

    /** Fails unless all variables that jadios wrote are described as they were. Other programs may have added more. */
    private void verifyAll() {
        if (!verify || mark == null || allVerified) {
            return;
        }
        long own = 0;
        long doubtful = 0;
        for (VariableDataset member : tree().members.values()) {
            if (!member.dataset().file().route().isEmpty()) {
                continue;
            }
            boolean readable = member.spec().unreadable() == null;
            if (member.info() != null || member.headerChecksummed()) {
                boolean complete = readable
                        && (member.info() != null || member.spec().kind().isValue());
                own += complete ? StepMark.digest(decoder.decode(member)) : 1;
            } else if (readable && member.spec().kind().isValue()) {
                // Another program added this value, or it is ours after h5repack copied it.
                doubtful += StepMark.digest(decoder.decode(member));
            }
        }
        if (mark.variables() != own && mark.variables() != own + doubtful) {
            throw Hdf5Checksums.mismatch(
                    "the description of the variables, values and block tables of " + Hdf5Names.step(number),
                    root.file().path());
        }
        allVerified = true;
    }

    GroupTree tree() {
        if (tree == null) {
            tree = new GroupTree(root, group, root.isStepped() ? "/" + Hdf5Names.step(number) : "", mark != null);
        }
        return tree;
    }

    @Override
    public Collection<VariableSpec<?>> variables() {
        verifyAll();
        return tree().specs.values();
    }

    @Override
    public @Nullable VariableSpec<?> spec(String name) {
        VariableDataset member = member(name);
        if (member != null) {
            return member.spec();
        }
        // Damage may be the reason that it is missing.
        verifyAll();
        return tree == null ? null : tree.specs.get(name);
    }

    @Override
    public StoredVariable variable(String name) {
        VariableDataset member = member(name);
        if (member == null) {
            return Hdf5VariableDecoder.unreadable(Objects.requireNonNull(spec(name)));
        }
        StoredVariable variable = decoder.decode(member);
        if (verify && mark != null && !allVerified && (member.spec().unreadable() != null || !mark.lists(variable))) {
            verifyAll();
        }
        return variable;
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
        return verify && mark != null;
    }
}
