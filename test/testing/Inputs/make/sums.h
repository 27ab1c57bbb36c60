#pragma once
#define WARPS 2
int lastSum();
