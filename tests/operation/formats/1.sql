-- Format 1, as released. Add a row for a new kind (its crc may be NULL), and never change one.
CREATE TABLE records (kind TEXT, id INTEGER, body TEXT, crc INTEGER, PRIMARY KEY (kind, id));
CREATE TABLE unreadable (kind TEXT, id INTEGER, body TEXT, crc INTEGER);
INSERT INTO "records" VALUES('alarm',4,'{"id":4,"hour":7,"minute":30,"due":{"wall":1781163000.0,"steady":78400.0,"boot":"first"},"weekdays":[0,1,2,3,4],"repeats":true,"note":null}',4144147090);
INSERT INTO "records" VALUES('clock',0,'{"id":0,"computer":{"wall":1781085600.0,"steady":40.0,"boot":"second"},"kitchen":{"wall":1781085600.0,"steady":1000.0,"boot":"first"},"synced":true}',3301185292);
INSERT INTO "records" VALUES('item',7,'{"id":7,"list_name":"shopping","text":"milk"}',462485787);
INSERT INTO "records" VALUES('missed',3,'{"id":3,"words":"You missed your tea timer","began":{"wall":1781085600.0,"steady":1000.0,"boot":"first"}}',2096991185);
INSERT INTO "records" VALUES('mute',0,'{"id":0,"on":true}',1433403464);
INSERT INTO "records" VALUES('ring',2,'{"id":2,"words":"Your egg timer is done.","began":{"wall":1781085600.0,"steady":1000.0,"boot":"first"},"subject":"egg timer","name":"egg"}',3655693086);
INSERT INTO "records" VALUES('silenced',6,'{"id":6,"ring":{"id":2,"words":"Your egg timer is done.","began":{"wall":1781085600.0,"steady":1000.0,"boot":"first"},"subject":"egg timer","name":"egg"},"at":{"wall":1781085600.0,"steady":1000.0,"boot":"first"}}',4018788521);
INSERT INTO "records" VALUES('snoozed',5,'{"id":5,"ring":{"id":2,"words":"Your egg timer is done.","began":{"wall":1781085600.0,"steady":1000.0,"boot":"first"},"subject":"egg timer","name":"egg"},"until":{"wall":1781086140.0,"steady":1540.0,"boot":"first"}}',802576302);
INSERT INTO "records" VALUES('timer',1,'{"id":1,"name":"pasta","duration_s":600.0,"ends":{"wall":1781086200.0,"steady":1600.0,"boot":"first"},"paused":null,"note":null}',568361275);
INSERT INTO "records" VALUES('volume',0,'{"id":0,"level":3}',393196691);
PRAGMA user_version = 1;
