package org.jadios.hdf5.read;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
    /** About how many bytes of heap the header, links and attributes of one variable take. */
    private static final int VARIABLE_WEIGHT = 4096;

    /** The same for a variable of which only the link has been read. */
    private static final int LINK_WEIGHT = 256;

    /** A longer name could have so many parts that looking it up would overflow the stack. */
    private static final int MAX_DIRECT_NAME = 1024;

    private final StepGroups steps;
    private final RootGroup root;
    private final long number;
    private final Hdf5Object group;
    private final Hdf5Object.AttributeSet attributes;
    private final @Nullable StepMark mark;
    private final boolean verify;
    private final Hdf5VariableDecoder decoder;
    private final Map<String, VariableDataset> direct = new HashMap<>();

    /** The links of the groups that were searched, by the path below the step's group, which is empty or ends with a slash. */
    private final Map<String, Map<String, GroupLink>> links = new HashMap<>();

    private @Nullable StepListing listing;
    private @Nullable GroupTree tree;
    private boolean allVerified;

    Hdf5Step(StepGroups steps, long number, Hdf5Data data, boolean verify) {
        this.steps = steps;
        root = steps.root();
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
        Set<Long> found = new HashSet<>();
        for (VariableDataset member : tree().members.values()) {
            if (!member.dataset().file().route().isEmpty()) {
                continue;
            }
            long digest = hasDigest(member) ? StepMark.digest(decoder.decode(member)) : 1;
            found.add(digest);
            if (member.info() != null || member.headerChecksummed()) {
                own += digest;
            } else if (hasDigest(member)) {
                // Another program added this value, or it is ours after h5repack copied it.
                doubtful += digest;
            }
        }
        // A mark without a list has only the sum, so there an addition must look unlike what jadios writes.
        if (!mark.isCoveredBy(found) && mark.variables() != own && mark.variables() != own + doubtful) {
            throw Hdf5Checksums.mismatch(
                    "the description of the variables, values and block tables of " + Hdf5Names.step(number),
                    root.file().path());
        }
        allVerified = true;
    }

    /** An array has none without a block table, which is so if another program added it. */
    private static boolean hasDigest(VariableDataset member) {
        return member.spec().unreadable() == null
                && (member.info() != null || member.spec().kind().isValue());
    }

    GroupTree tree() {
        if (tree == null) {
            tree = new GroupTree(root, group, root.isStepped() ? "/" + Hdf5Names.step(number) : "", mark != null);
            for (String notice : tree.notices) {
                steps.warn(number, notice);
            }
        }
        return tree;
    }

    @Override
    public Collection<VariableSpec<?>> variables() {
        StepListing earlier = steps.listing();
        if (listing == null && tree == null && earlier != null && hasNamesOf(earlier)) {
            listing = earlier;
        }
        if (listing != null) {
            return listing.variables();
        }
        verifyAll();
        Collection<VariableSpec<?>> specs = tree().specs.values();
        if (allVerified && mark != null && mark.digests().length == specs.size() && tree().isPlain()) {
            listing = new StepListing(specs, tree().names);
            steps.keep(listing);
            return listing.variables();
        }
        return specs;
    }

    private boolean hasNamesOf(StepListing other) {
        if (mark == null || mark.digests().length != other.variables().size()) {
            return false;
        }
        for (Map.Entry<String, Set<String>> names : other.names().entrySet()) {
            if (!linksAt(names.getKey()).keySet().equals(names.getValue())) {
                return false;
            }
        }
        return true;
    }

    /** Returns the links of a group, or none unless hard links lead to a group at that path. */
    private Map<String, GroupLink> linksAt(String path) {
        Map<String, GroupLink> found = links.get(path);
        if (found == null) {
            Hdf5Object object = group;
            if (!path.isEmpty()) {
                int leaf = path.lastIndexOf('/', path.length() - 2) + 1;
                GroupLink link = linksAt(path.substring(0, leaf)).get(path.substring(leaf, path.length() - 1));
                object = link == null || link.address() == -1
                        ? null
                        : root.file().object(link.address());
            }
            found = object != null && object.isGroup() ? object.links() : Map.of();
            links.put(path, found);
        }
        return found;
    }

    @Override
    public List<String> isolatedDamage() {
        return root.isStepped() && mark == null ? tree().damage : List.of();
    }

    @Override
    public long weight() {
        long described = 1L + direct.size() + (tree == null ? 0 : tree.specs.size());
        return VARIABLE_WEIGHT * described + (mark == null ? 0 : (long) LINK_WEIGHT * mark.digests().length);
    }

    @Override
    public void forgetDecoded() {
        direct.clear();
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
        if (verify && mark != null && !allVerified && !(hasDigest(member) && mark.lists(variable))) {
            verifyAll();
        }
        return variable;
    }

    /** A variable of ours is looked up by its path, so one variable over many steps costs no walk of the others. */
    private @Nullable VariableDataset member(String name) {
        VariableDataset known = direct.get(name);
        if (known != null) {
            return known;
        } else if (tree != null || mark == null || name.length() > MAX_DIRECT_NAME) {
            return tree().members.get(name);
        }
        String path = Hdf5Names.path(name);
        int leaf = path.lastIndexOf('/') + 1;
        Map<String, GroupLink> siblings = linksAt(path.substring(0, leaf));
        GroupLink link = Hdf5Names.isHidden(path.substring(leaf)) ? null : siblings.get(path.substring(leaf));
        if (link == null || link.address() == -1) {
            return link == null && !name.contains("/") ? null : tree().members.get(name);
        }
        Hdf5Object object = root.file().object(link.address());
        if (object.isDataset()) {
            VariableDataset member = VariableDataset.read(
                    root.file(), object, "/" + Hdf5Names.step(number) + "/" + path, path, siblings);
            direct.put(member.spec().name(), member);
        }
        return direct.get(name);
    }

    @Override
    public boolean checked() {
        return verify && mark != null;
    }
}
