#include "record.h"
void fill(Record *record) {
  record->position.w = 4;
  record->pair.y = 20;
  record->last.tag = 100;
}
