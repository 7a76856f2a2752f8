"""3D attention from RGB-D, after Wei, Xie, Zheng and Zhu, "Inferring Human Attention by Learning Latent Intentions".

Equation and section numbers are that paper's. Points are in metres in the camera's optical frame, unless a name says
`aligned`: then x is ahead of the person, y to their left and z up.
"""
