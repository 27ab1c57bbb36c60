// The texture and surface references that CUDA 12 removed. Projects use these
// names for other things too, so only a unit that writes `texture<` gets them.
#ifdef __cplusplus
float __wavelift_normalized(...);
template <class T, class = decltype(T::y)> float2 __wavelift_normalized(T, int, ...);
template <class T, class = decltype(T::w)> float4 __wavelift_normalized(T, int, int);
template <class T> T __wavelift_texel(T, char (*)[1]);
template <class T>
auto __wavelift_texel(T x, char (*)[2]) -> decltype(__wavelift_normalized(x, 0, 0));

template <class T, int = 1, int Mode = 0> struct texture {
  typedef decltype(__wavelift_texel(T(), (char (*)[Mode + 1]) nullptr)) __texel;
  texture(...);
  int normalized, filterMode, addressMode[3];
  cudaChannelFormatDesc channelDesc;
};
template <class T, int = 1> struct surface {
  typedef T __texel;
  cudaChannelFormatDesc channelDesc;
};
#endif
