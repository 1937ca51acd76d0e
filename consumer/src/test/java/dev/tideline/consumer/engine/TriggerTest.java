package dev.tideline.consumer.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriggerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ALWAYS    | BEGIN NEW.last_update = now(); RETURN NEW; END
            ALWAYS    | BEGIN :new."LAST_UPDATE" := SYSTIMESTAMP; END;
            ALWAYS    | BEGIN SELECT SYSDATE INTO :NEW.last_update FROM dual; END;
            ALWAYS    | SET NEW.editor = USER(), NEW.`last_update` = NOW()
            ALWAYS    | AS UPDATE dbo.film SET editor = USER, [last_update] = GETDATE() WHERE id IN (SELECT id FROM inserted)
            ALWAYS    | AS UPDATE f SET f.last_update = GETDATE() FROM dbo.film f JOIN inserted i ON i.id = f.id
            SOMETIMES | BEGIN IF :new.last_update IS NULL THEN :new.last_update := SYSDATE; END IF; END;
            SOMETIMES | BEGIN NEW.last_update := COALESCE(NEW.last_update, now()); RETURN NEW; END
            SOMETIMES | CREATE TRIGGER t BEFORE UPDATE ON film FOR EACH ROW EXECUTE FUNCTION moddatetime('last_update'); moddatetime
            NEVER     | BEGIN IF NEW.last_update = OLD.last_update THEN RAISE 'stale'; END IF; RETURN NEW; END
            NEVER     | BEGIN NEW.last_updated_by := current_user; RETURN NEW; END
            NEVER     | BEGIN /* NEW.last_update := now(); */ INSERT INTO log VALUES (NEW.last_update); END
            NEVER     | AS UPDATE dbo.film_log SET last_update = GETDATE()
            NEVER     | AS UPDATE film SET seen = 1 WHERE id = 1 AND last_update = GETDATE()
            """)
    void itsTextTellsWhetherItSetsAColumn(Trigger.Assigns expected, String text) {
        assertThat(new Trigger("t", text).assigns("film", "last_update")).isEqualTo(expected);
    }
}
