package dev.tideline.consumer.write;

import java.nio.ByteBuffer;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reduces a chunk to the changes that decide the outcome. What is kept stays in its order. */
final class Reduction {
    private static final Pattern ACCENTS_AND_PADDING = Pattern.compile("\\p{M}| +(?=\")");

    private Reduction() {}

    /**
     * The last change of each key.
     *
     * @param keepRow keep a key's last upsert even if a delete follows it, for destinations in which a deleted row stays
     */
    static List<Change> lastPerKey(List<Change> changes, boolean keepRow) {
        Map<ByteBuffer, Change> later = new HashMap<>(changes.size() * 2);
        List<Change> kept = new ArrayList<>(changes.size());
        for (int i = changes.size() - 1; i >= 0; i--) {
            Change change = changes.get(i);
            ByteBuffer key = ByteBuffer.wrap(change.key());
            Change next = later.putIfAbsent(key, change);
            if (next == null) {
                kept.add(change);
            } else if (keepRow && next.isDelete() && !change.isDelete()) {
                later.put(key, change);
                kept.add(change);
            }
        }
        Collections.reverse(kept);
        return kept;
    }

    /**
     * Cuts a chunk before each upsert that spells the key of an earlier one in another way, since one merge would apply
     * the two in no certain order. A cut between keys that the database tells apart costs only time.
     */
    static List<List<Change>> oneSpellingEach(List<Change> changes) {
        List<List<Change>> pieces = new ArrayList<>();
        Map<String, String> spellings = new HashMap<>();
        int from = 0;
        for (int i = 0; i < changes.size(); i++) {
            if (changes.get(i).isDelete()) {
                continue;
            }
            String key = changes.get(i).keyText();
            String other = spellings.put(folded(key), key);
            if (other != null && !other.equals(key)) {
                pieces.add(changes.subList(from, i));
                from = i;
                spellings = new HashMap<>(Map.of(folded(key), key));
            }
        }
        pieces.add(changes.subList(from, changes.size()));
        return pieces;
    }

    /** A record's key without what collations commonly ignore: letter case, accents and trailing spaces. */
    private static String folded(String key) {
        String decomposed = Normalizer.normalize(key, Normalizer.Form.NFKD);
        return ACCENTS_AND_PADDING.matcher(decomposed).replaceAll("").toUpperCase(Locale.ROOT);
    }
}
