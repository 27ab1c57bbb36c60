typedef struct __align__(32) { char tag; } Padded;
